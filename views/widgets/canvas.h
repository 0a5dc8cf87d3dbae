/// A surface that pans and zooms over a picture, with a minimap. It knows nothing of what the picture shows.
#pragma once

#include "views/widgets/appearance.h"

#include <QPixmap>
#include <QWidget>

#include <functional>
#include <optional>

namespace irscope {

class Canvas : public QWidget {
    Q_OBJECT

public:
    /// Draws the `visible` part of the picture; the painter is in the picture's coordinates.
    using Paint = std::function<void(QPainter &, const QRectF &visible, double zoom)>;

    /// A graph floats in the canvas. A sheet, such as a table, fills it from the top left corner, starts at
    /// its natural size, and never moves beyond its own edges.
    enum class Content : std::uint8_t { Graph, Sheet };

    explicit Canvas(const Appearance &appearance, Content content = Content::Graph);

    /// Leaves the view where it is.
    void setPicture(QSizeF size, Paint paint);
    /// Shows a sentence in place of a picture.
    void setMessage(const QString &message);
    /// A few words in the top left corner.
    void setCaption(const QString &caption);
    /// For when the picture looks different, so that the minimap follows.
    void repaintAll();

    [[nodiscard]] double zoom() const { return zoom_; }
    [[nodiscard]] QPointF toPicture(QPointF onScreen) const { return origin_ + onScreen / zoom_; }
    [[nodiscard]] QPointF toScreen(QPointF inPicture) const { return (inPicture - origin_) * zoom_; }
    [[nodiscard]] QRectF visible() const { return {origin_, QSizeF(size()) / zoom_}; }
    /// The zoom that stands for `least` in the window as it is shown: more while presenting.
    [[nodiscard]] double legible(double least) const;
    /// Whether the user has panned or zoomed since the last `fit`.
    [[nodiscard]] bool wasPannedOrZoomed() const { return pannedOrZoomed_; }
    /// Empty while the whole picture is in view.
    [[nodiscard]] QRectF minimap() const;

    /// Shows the whole picture, but no smaller than `leastZoom`; if it does not fit then, the part round
    /// `interest`. The view fits again when the canvas is resized, until the user steers it.
    void fit(double leastZoom = 0, const QRectF &interest = {});
    /// Puts a point of the picture at a point of the screen.
    void place(QPointF inPicture, QPointF onScreen);
    /// Pans to an area unless it is in view.
    void reveal(const QRectF &area);
    void zoomBy(double factor, QPointF onScreen);

    /// Plain text for the tooltip at a point of the picture.
    std::function<QString(QPointF)> describe;
    /// A point of what is selected, on which Enter and the Menu key act.
    std::function<std::optional<QPointF>()> selectedPoint;

signals:
    /// Of a sheet only: `visible` has another size.
    void viewportResized();
    void clicked(QPointF inPicture);
    void doubleClicked(QPointF inPicture);
    /// Ctrl with an arrow key: one of the two is 1 or -1.
    void arrowKeyPressed(int across, int down);
    void enterPressed(QPointF inPicture);
    void menuRequested(QPointF inPicture, QPoint onDesktop);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *) override;
    void resizeEvent(QResizeEvent *) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    enum class Drag : std::uint8_t { None, Undecided, Picture, Minimap };

    [[nodiscard]] double zoomToFit() const;
    void followAppearance();
    void panBy(QPointF onScreen);
    void keepSheetInView();
    void paintMinimap(QPainter &painter);

    const Appearance &appearance_;
    const Content content_;
    QSizeF size_;
    Paint paint_;
    QString message_;
    QString caption_;
    QPixmap thumbnail_;
    QPointF origin_;
    double magnification_ = 1;
    double zoom_ = 1;
    double leastZoom_ = 0;
    QRectF interest_;
    bool pannedOrZoomed_ = false;
    Drag drag_ = Drag::None;
    QPointF grabbed_;
};

} // namespace irscope
