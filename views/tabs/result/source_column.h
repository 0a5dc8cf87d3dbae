/// The first column of the Result tab: the input in an editor, or a file that the debug locations name.
#pragma once

#include "analysis/history/source_map.h"
#include "client/background.h"
#include "views/tabs/result/column_frame.h"
#include "views/widgets/editor/source_editor.h"

#include <set>

class QComboBox;

namespace irscope {

class Workbench;

class SourceColumn : public ColumnFrame {
    Q_OBJECT

public:
    explicit SourceColumn(Workbench &workbench);
    ~SourceColumn() override;

    [[nodiscard]] SourceEditor &editor() const { return *editor_; }
    /// Sets the files of the trace, and offers those that are `used` beside the input.
    void setFiles(std::vector<SourceFile> files, const std::set<std::size_t> &used);
    /// Shows one of the files, or the input.
    void showFile(std::optional<std::size_t> file);
    /// Moves the cursor to a line, once the file has been read.
    void goToLine(int line);
    /// Returns the index of the shown file; nothing if no location names it, as for an IR file.
    [[nodiscard]] std::optional<std::size_t> file() const;
    [[nodiscard]] bool hasContent() const;
    /// Returns true while a file is read or put into the editor. The cursor moves then, but not by the user.
    [[nodiscard]] bool isBusy() const { return reading_.isRunning() || isReplacingText_; }

signals:
    /// The user has chosen a file, or the file has been read.
    void fileChanged();

private:
    SourceColumn(Workbench &workbench, SourceEditor *editor);
    [[nodiscard]] bool hasInputText() const;
    void read(const SourceFile &file);
    void listFiles();

    Workbench &workbench_;
    SourceEditor *editor_;
    QComboBox *chooser_;
    CodeDocument *otherText_;
    std::vector<SourceFile> files_;
    std::set<std::size_t> used_;
    std::optional<SourceFile> other_; ///< The shown file, unless that is the input.
    Job<Result<QByteArray>> reading_;
    bool isReplacingText_ = false;
    int awaitedLine_ = 0; ///< The line to go to when the reading ends.
};

/// Returns the file's name without its folder.
[[nodiscard]] QString shortNameOf(const SourceFile &file);

} // namespace irscope
