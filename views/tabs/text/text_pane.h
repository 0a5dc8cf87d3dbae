/// The scrolling widget of the Diff tab: shows a diff and handles selection, search, copying and tooltips.
#pragma once

#include "views/tabs/text/spoken_lines.h"
#include "views/tabs/text/text_painter.h"
#include "views/widgets/accessible_items.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractScrollArea>

namespace irscope {

class TextPane : public QAbstractScrollArea {
    Q_OBJECT

public:
    TextPane(Selection &selection, Appearance &appearance);

    /// Shows the layout, and scrolls to the selected value or block, or else to the first change.
    void present(TextLayout layout, const QString &ifEmpty);
    [[nodiscard]] const TextLayout &textLayout() const { return layout_; }
    /// Returns the comparison that the layout shows, with LLVM's exact text.
    [[nodiscard]] const std::shared_ptr<const Comparison> &exactComparison() const { return exact_; }
    [[nodiscard]] TextViewport textViewport() const;
    void setShowsBlame(bool shown);

    /// Highlights all matches, and returns their number.
    int mark(const QString &text);
    /// Selects the next (+1), previous (-1) or current (0) match. Returns its number from 1, or 0 if none.
    int goToMatch(int direction);
    void goToChange(int direction);
    void revealSelection();
    void copy() const;

signals:
    void viewportResized();

protected:
    void paintEvent(QPaintEvent *) override;
    void resizeEvent(QResizeEvent *) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    struct Hit {
        const Cell *cell = nullptr;
        const Reference *reference = nullptr;
        int column = 0; ///< The column within the cell.
    };

    [[nodiscard]] Hit hitAt(QPointF point) const;
    /// Returns the row at a point, or -1 for a fold or past the end.
    [[nodiscard]] int rowAt(QPointF point) const;
    [[nodiscard]] const RemarkRow *remarkAt(QPointF point) const;
    [[nodiscard]] std::optional<BlameGutter::Entry> blameAt(QPointF point) const;
    [[nodiscard]] QString tipAt(QPointF point) const;
    [[nodiscard]] TextLayout::TextPosition positionAt(QPointF point, int side) const;
    /// Gives screen readers access to the lines.
    void describeLines();
    void click(QPointF point);
    void select(const Hit &hit);
    /// Goes to the definition, or to a callee.
    void follow(const Reference &reference);
    /// Returns the row of the selected value or block, or -1.
    [[nodiscard]] int selectedRow() const;
    /// Returns the row from which the arrow keys move, or -1 if nothing is selected.
    [[nodiscard]] int currentRow() const;
    [[nodiscard]] const Cell &cellOf(int row) const;
    void moveByRow(int direction);
    void moveByOperand(int direction);
    void selectAllOnSide(int side);
    void reveal(int row, bool evenIfInView = false);
    void updateRanges();

    Selection &selection_;
    Appearance &appearance_;
    TextLayout layout_;
    std::shared_ptr<const Comparison> exact_;
    std::vector<SpokenLine> spoken_;
    AccessibleItems accessible_{*this};
    std::unique_ptr<BlameGutter> blame_; ///< Null if blame is not shown.
    QString ifEmpty_;
    TextLayout::TextPosition anchor_; ///< The selected text lies between this and `cursor_`.
    TextLayout::TextPosition cursor_;
    std::vector<TextLayout::Match> found_;
    int change_ = -1;          ///< The row of the change that was last visited.
    int keyboardRow_ = -1;     ///< The row that the arrow keys last moved to, or -1.
    int keyboardOperand_ = -1; ///< The selected reference in that row's line, or -1.
    bool isDragging_ = false;
    bool selecting_ = false; ///< True while this pane is changing the Selection's focus.
};

} // namespace irscope
