/// The Result tab: source, IR and assembly side by side, with their lines linked by debug locations.
#pragma once

#include "analysis/history/line_history.h"
#include "client/background.h"
#include "views/tabs/result/line_colours.h"
#include "views/tabs/result/result_notes.h"
#include "views/tabs/result/result_parts.h"
#include "views/widgets/view.h"

#include <set>

class QToolButton;

namespace irscope {

class CodeColumn;
class ColumnFrame;
class LineStrip;
class SourceColumn;
class Workbench;

class ResultView : public View {
    Q_OBJECT

public:
    explicit ResultView(Workbench &workbench);

    void startFind() override;
    void addContextAction(QAction *action) override { contextActions_ << action; }
    [[nodiscard]] bool isBusy() const override;

protected:
    void refresh() override;

private:
    struct Column {
        CodeColumn *code = nullptr;
        ColumnFrame *frame = nullptr;
        QLineEdit *find = nullptr;
    };

    [[nodiscard]] Column makeColumn(const char *name, const QString &accessibleName);
    void connectSource();
    /// Fills the columns. Returns true if the lines of the first have changed.
    bool showCode();
    void showTitles(const ResultParts &parts);
    /// Passes the current and the hovered line on to all columns.
    void showLinks();
    void showHint();
    /// Shows the notes that are known, and starts computing the others.
    void showNotes();

    /// Makes a line the current one, and scrolls the code to it in all columns but `origin`.
    void setCurrent(std::optional<SourceLine> line, const CodeColumn *origin = nullptr);
    void revealCurrent(const CodeColumn *origin);
    [[nodiscard]] std::optional<SourceLine> lineOfSource(int line) const;
    [[nodiscard]] std::optional<SourceLine> lineOf(std::span<const SourceLocation> locations) const;
    void chooseSourceLine(int line);
    void selectFunctionOfCurrent();
    /// Selects the current line's instructions, so that the other tabs highlight them.
    void focusCurrent();
    void chooseCode(const CodeColumn &column, const LinkedLine &line, ValueId value);
    void followFocus();
    void showPlace(const SourceLocation &place);
    void showMenu(CodeColumn &column, QPoint point);

    Workbench &workbench_;
    SourceColumn *source_;
    Column intermediate_;
    Column final_;
    LineStrip *strip_;
    QAction *directives_;
    QToolButton *directivesButton_;
    QList<QAction *> contextActions_;
    std::shared_ptr<SourceMap> map_;
    std::shared_ptr<const LineColours> colours_ = std::make_shared<LineColours>();
    std::optional<SourceNotes> sourceNotes_;
    Job<SourceNotes> readingRemarks_;
    std::set<int> linesWithCode_;         ///< In the shown source file.
    std::optional<std::string> function_; ///< The name of the function that was selected at the last refresh.
    std::optional<SourceLine> current_;
    std::optional<SourceLine> hovered_;
    int keptLine_ = 0;           ///< The current line in the shown file, while the trace is being replaced.
    bool isChoosing_ = false;    ///< True while this view changes the selection.
    bool wantsFunction_ = false; ///< True until the function of the chosen source line has been selected.
    bool hasFocusMoved_ = false; ///< True if another view has selected a value since the last refresh.
};

} // namespace irscope
