/// A widget that draws IR or assembly, with each line in the colour of its source line.
#pragma once

#include "analysis/diff/rows.h"
#include "views/tabs/result/line_colours.h"
#include "views/tabs/result/linked_code.h"
#include "views/widgets/accessible_items.h"
#include "views/widgets/appearance.h"
#include "views/widgets/line_note.h"

#include <QAbstractScrollArea>

namespace irscope {

struct CodeStyle;

class CodeColumn : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// What links the columns.
    struct Links {
        std::optional<std::size_t> file; ///< The file in the source column, whose lines give the colours.
        std::optional<SourceLine> current;
        std::optional<SourceLine> hovered;
        ValueId value{}; ///< Its definition and uses are boxed.
        std::shared_ptr<const LineColours> colours = std::make_shared<LineColours>();
        bool operator==(const Links &) const = default;
    };

    explicit CodeColumn(const Appearance &appearance);

    /// Replaces the lines, and keeps the scroll position.
    void setCode(LinkedCode code);
    /// Sets the sentence to show while there are no lines.
    void setMessage(const QString &message);
    [[nodiscard]] const LinkedCode &code() const { return code_; }
    /// Sets the notes after lines, by their index. New code has none.
    void setNotes(QHash<int, LineNote> notes);
    [[nodiscard]] const QHash<int, LineNote> &notes() const { return notes_; }
    void setLinks(const Links &links);
    [[nodiscard]] Emphasis emphasisOf(const LinkedLine &line) const;

    /// Scrolls to the first line that matches, unless one is in view. Returns false if there is none.
    bool reveal(const std::function<bool(const LinkedLine &)> &matches);
    /// Scrolls a function's first line to the top.
    void revealFunction(ValueId function);
    /// Selects the next line with this text, from the selected line on or, with `skips`, after it.
    bool find(const QString &text, bool skips);
    /// Returns the selected lines, or all lines if none is selected.
    [[nodiscard]] QString selectedText() const;
    [[nodiscard]] const LinkedLine *currentLine() const {
        return current_ < 0 ? nullptr : &code_.lines[current_];
    }
    void clearSelection();
    /// Returns the rectangle of a line in the viewport's coordinates.
    [[nodiscard]] QRect rectOf(int line) const;

    [[nodiscard]] QSize minimumSizeHint() const override { return {140, 60}; }

signals:
    /// `line` is null when the mouse leaves the code.
    void lineHovered(const LinkedLine *line);
    /// `value` is the line's own, or the operand that was clicked.
    void lineChosen(const LinkedLine &line, ValueId value);
    void lineActivated(const LinkedLine &line);

protected:
    void paintEvent(QPaintEvent *) override;
    void resizeEvent(QResizeEvent *) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    void layOutRows();
    void paintRow(QPainter &painter, const CodeStyle &style, int row) const;
    /// Marks at the right edge where the linked lines are, if they do not all fit.
    void paintOverview(QPainter &painter) const;
    void select(int line, bool extends, ValueId operand = ValueId::None);
    void revealLine(int line);
    [[nodiscard]] int lineOfRow(int row) const;
    /// Returns the row at a point, or -1.
    [[nodiscard]] int rowAt(QPoint point) const;
    [[nodiscard]] int columnAt(int row, int x) const;
    [[nodiscard]] int rowsInView() const { return std::max(viewport()->height() / rowHeight_, 1); }
    [[nodiscard]] AccessibleItems::Item accessibleLine(int index) const;

    const Appearance &appearance_;
    AccessibleItems accessibleItems_{*this};
    LinkedCode code_;
    QString message_;
    Links links_;
    QHash<int, LineNote> notes_;
    std::vector<Row> rows_;
    std::vector<int> firstRows_{0}; ///< For each line, and one past the last.
    int wrapColumns_ = 0;           ///< The width for which `rows_` was made; 0 if it is out of date.
    int numberColumns_ = 0;         ///< The width of the source line numbers; 0 without any.
    int rowHeight_ = 16;
    double advance_ = 7;
    double gutter_ = 0;
    int current_ = -1;
    int anchor_ = -1;   ///< The other end of the selected range of lines.
    int revealed_ = -1; ///< The line to reveal again after a resize, until the user scrolls.
};

} // namespace irscope
