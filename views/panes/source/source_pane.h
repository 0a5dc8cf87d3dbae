/// The pane that ties source lines and instructions together, both ways.
#pragma once

#include "analysis/history/source_map.h"
#include "views/widgets/appearance.h"
#include "views/widgets/view.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace irscope {

class SourceText;

class SourcePane : public View {
public:
    SourcePane(Document &document, Selection &selection, const Appearance &appearance);

    /// Returns the path of the open document, or nothing. Its sources are also looked for beside it.
    std::function<QString()> documentFile = [] { return QString(); };

protected:
    void refresh() override;

private:
    void listFiles();
    void showFile(std::size_t file);
    /// Lights the lines of the selected value, or else of the selected block.
    void followFocus();
    void choose(int line);
    void showMessage(const QString &message);
    [[nodiscard]] QString titleOf(const SourceLocation &place) const;

    Document &document_;
    std::optional<SourceMap> map_;
    const Version *version_ = nullptr;
    std::vector<SourceMap::LocatedInstruction> located_;
    std::vector<SourceMap::LocatedInstruction>
        removed_; ///< As they were before the step, for a value that is gone.
    std::optional<SourceFile> shown_;
    QString problem_; ///< Why the shown file has no text.
    std::size_t file_ = 0;
    bool isChoosing_ = false;
    QComboBox *files_;
    QLabel *message_;
    QPushButton *recompile_;
    SourceText *text_;
};

} // namespace irscope
