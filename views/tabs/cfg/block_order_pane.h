/// A widget beside the control-flow graph that shows the order of the blocks before and after.
#pragma once

#include "render/cfg/block_order_picture.h"
#include "views/widgets/accessible_items.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractScrollArea>

namespace irscope {

class BlockOrderPane : public QAbstractScrollArea {
    Q_OBJECT

public:
    BlockOrderPane(Selection &selection, const Appearance &appearance);

    void present(const Comparison &comparison);
    [[nodiscard]] const BlockOrderPicture &picture() const { return picture_; }
    [[nodiscard]] QSize sizeHint() const override { return QSize(340, 300) * appearance_.magnification(); }

protected:
    void paintEvent(QPaintEvent *) override;
    void resizeEvent(QResizeEvent *) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    [[nodiscard]] const BlockOrderPicture::Column::Entry *entryAt(QPoint point) const;
    /// Returns the viewport's size in picture units, which the scroll bar also uses.
    [[nodiscard]] QSizeF viewSize() const;
    [[nodiscard]] int rowsHeight() const;
    /// Returns the row of the selected block in the order after, or -1.
    [[nodiscard]] int selectedRow() const;
    void revealRow(int row);

    Selection &selection_;
    const Appearance &appearance_;
    BlockOrderPicture picture_;
    AccessibleItems accessibleItems_{*this};
};

} // namespace irscope
