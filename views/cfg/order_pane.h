/// The Block order columns, beside the graph.
#pragma once

#include "document/selection.h"
#include "render/order_picture.h"
#include "views/common/appearance.h"

#include <QAbstractScrollArea>

namespace irscope {

class OrderPane : public QAbstractScrollArea {
    Q_OBJECT

public:
    OrderPane(Selection &selection, const Appearance &appearance);

    void present(const Comparison &comparison);
    [[nodiscard]] const OrderPicture &picture() const { return picture_; }
    [[nodiscard]] QSize sizeHint() const override { return QSize(340, 300) * appearance_.magnification(); }

protected:
    void paintEvent(QPaintEvent *) override;
    void resizeEvent(QResizeEvent *) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    [[nodiscard]] const OrderPicture::Column::Entry *entryAt(QPoint point) const;
    /// In the picture's units, like the scroll bar.
    [[nodiscard]] QSizeF room() const;
    [[nodiscard]] int roomForRows() const;
    void revealRow(int row);

    Selection &selection_;
    const Appearance &appearance_;
    OrderPicture picture_;
};

} // namespace irscope
