/// A scrolling sheet of code that can be clicked, searched and copied from.
#pragma once

#include "views/tabs/text/text_painter.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractScrollArea>

namespace irscope {

class TextPane : public QAbstractScrollArea {
    Q_OBJECT

public:
    TextPane(Selection &selection, Appearance &appearance);

    /// Scrolls to the selected value or block, or else to the first change.
    void present(TextLayout sheet, const QString &ifEmpty);
    [[nodiscard]] const TextLayout &textLayout() const { return sheet_; }
    [[nodiscard]] TextViewport textViewport() const;
    void setShowsBlame(bool shown);

    /// Marks all the matches, and gives their number.
    int mark(const QString &text);
    /// Picks the next or previous match, or with 0 the one at the pick. Gives its number from 1; 0 if there
    /// is none.
    int goToMatch(int direction);
    void goToChange(int direction);
    void revealSelection();
    void copy() const;

signals:
    void roomChanged();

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
        int column = 0; ///< Within the cell.
    };

    [[nodiscard]] Hit hitAt(QPointF point) const;
    /// The row that is shown there; -1 for a fold, or past the end.
    [[nodiscard]] int rowAt(QPointF point) const;
    [[nodiscard]] std::optional<BlameGutter::Entry> blameAt(QPointF point) const;
    [[nodiscard]] QString tipAt(QPointF point) const;
    [[nodiscard]] TextLayout::TextPosition spotAt(QPointF point, int side) const;
    void click(QPointF point);
    void select(const Hit &hit);
    /// Goes to the definition, or to a callee.
    void follow(const Reference &reference);
    /// The row that the keys go on from; -1 if nothing is selected.
    [[nodiscard]] int currentRow() const;
    [[nodiscard]] const Cell &cellOf(int row) const;
    void walkRows(int direction);
    void walkOperands(int direction);
    void pickSide(int side);
    void reveal(int row, bool evenIfInView = false);
    void updateRanges();

    Selection &selection_;
    Appearance &appearance_;
    TextLayout sheet_;
    std::unique_ptr<BlameGutter> blame_; ///< Null while it is switched off.
    QString ifEmpty_;
    TextLayout::TextPosition anchor_; ///< The picked text lies between this and the cursor.
    TextLayout::TextPosition cursor_;
    std::vector<TextLayout::TextPosition> found_;
    int foundLength_ = 0;
    int change_ = -1;        ///< The row of the change that was gone to last.
    int walkedRow_ = -1;     ///< Where the keys have left the selection, which may be on an operand.
    int walkedOperand_ = -1; ///< Among the references of that row's line.
    bool picking_ = false;
    bool selecting_ = false; ///< The focus is changing because of a click here.
};

} // namespace irscope
