/// The Source pane: maps instructions to source lines and back, by their debug locations.
#pragma once

#include "analysis/history/source_map.h"
#include "client/background.h"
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

    [[nodiscard]] bool isBusy() const override { return reading_.isRunning(); }

protected:
    void refresh() override;

private:
    void listFiles();
    void showFile(std::size_t file);
    /// Highlights the source lines of the selected value, or else of the selected block.
    void followFocus();
    void choose(int line);
    void showMessage(const QString &message);
    [[nodiscard]] QString titleOf(const SourceLocation &location) const;

    Document &document_;
    std::optional<SourceMap> map_;
    const Version *version_ = nullptr;
    std::vector<SourceMap::LocatedInstruction> located_;
    /// The instructions before the step, if the selected value was removed by it.
    std::vector<SourceMap::LocatedInstruction> removed_;
    std::optional<SourceFile> shown_;
    Job<Result<QByteArray>> reading_;
    QString hint_;      ///< The message to show if the file can be read.
    QString readError_; ///< The error from reading the shown file; empty if there was none.
    std::size_t file_ = 0;
    bool isChoosing_ = false;
    QComboBox *files_;
    QLabel *message_;
    QPushButton *recompile_;
    SourceText *text_;
};

} // namespace irscope
