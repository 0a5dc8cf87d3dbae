/// A widget that pans and zooms a picture, with a minimap. A callback draws the picture.
#pragma once

#include "views/widgets/accessible_items.h"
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

    /// A Graph is centred and pans freely. A Sheet, such as a table, is aligned to the top left corner,
    /// starts at its natural size, and cannot scroll past its edges.
    enum class Content : std::uint8_t { Graph, Sheet };

    explicit Canvas(const Appearance &appearance, Content content = Content::Graph);

    /// Replaces the picture, and keeps the zoom and scroll position.
    void setPicture(QSizeF size, Paint paint);
    /// Shows a sentence in place of a picture.
    void setMessage(const QString &message);
    /// Sets the label in the top left corner.
    void setCaption(const QString &caption);
    /// Repaints the picture and the cached minimap. Call this when the picture's appearance changes.
    void repaintAll();

    [[nodiscard]] double zoom() const { return zoom_; }
    [[nodiscard]] QPointF toPicture(QPointF onScreen) const { return origin_ + onScreen / zoom_; }
    [[nodiscard]] QPointF toScreen(QPointF inPicture) const { return (inPicture - origin_) * zoom_; }
    /// Returns the part of the widget that shows the picture: all but the strip that holds the minimap.
    [[nodiscard]] QRect pictureArea() const;
    [[nodiscard]] QRectF visible() const { return {origin_, QSizeF(pictureArea().size()) / zoom_}; }
    /// Returns the zoom `least`, increased while presenting.
    [[nodiscard]] double minimumZoom(double least) const;
    /// Returns true if the user has panned or zoomed since the last `fit`.
    [[nodiscard]] bool wasPannedOrZoomed() const { return pannedOrZoomed_; }
    /// Returns the minimap's rectangle, which is empty while the whole picture fits.
    [[nodiscard]] QRectF minimap() const;

    /// Returns true if the whole picture can be shown at `leastZoom` or more.
    [[nodiscard]] bool fitsAt(double leastZoom) const { return zoomToFit() >= minimumZoom(leastZoom); }
    /// Lets `fit` enlarge a small picture, up to this factor.
    void setGreatestFit(double zoom) { greatestFit_ = zoom; }
    /// Zooms to show the whole picture, but not below `leastZoom`; if it does not fit then, shows the area
    /// around `interest`. This repeats on every resize, until the user pans or zooms.
    void fit(double leastZoom = 0, const QRectF &interest = {});
    /// Puts a point of the picture at a point of the screen.
    void place(QPointF inPicture, QPointF onScreen);
    /// Like `place`, but leaves no empty space beside a picture that is cut off, and does not count as
    /// panning.
    void align(QPointF inPicture, QPointF onScreen);
    /// Returns true if the area is in view, or its top left part if it is about as large as the view.
    [[nodiscard]] bool isInView(const QRectF &area) const { return visible().contains(topLeftPartOf(area)); }
    void reveal(const QRectF &area); ///< Pans to an area unless it is in view.
    void zoomBy(double factor, QPointF onScreen);

    /// A callback that returns the plain-text tooltip for a point of the picture.
    std::function<QString(QPointF)> describe;
    /// A callback that returns a point in the selected item, on which Enter and the Menu key act.
    std::function<std::optional<QPointF>()> selectedPoint;
    AccessibleItems accessibleItems{*this};
    /// Returns an area of the picture in the widget's coordinates.
    [[nodiscard]] QRect rectOnScreen(const QRectF &inPicture) const {
        return QRectF(toScreen(inPicture.topLeft()), toScreen(inPicture.bottomRight())).toAlignedRect();
    }

signals:
    /// Emitted when the size of `visible()` changes; only for Content::Sheet.
    void viewportResized();
    void clicked(QPointF inPicture);
    void doubleClicked(QPointF inPicture);
    /// Emitted on Ctrl with an arrow key. One argument is 1 or -1, and the other is 0.
    void arrowKeyPressed(int across, int down);
    void enterPressed(QPointF inPicture);
    void menuRequested(QPointF inPicture, QPoint globalPos);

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

    const Appearance &appearance_;

private:
    enum class Drag : std::uint8_t { None, Undecided, Picture, Minimap };

    [[nodiscard]] double zoomToFit() const;
    [[nodiscard]] QRectF topLeftPartOf(const QRectF &area) const;
    /// Moves the view's corner as near to `origin` as it can be without empty space beside a cut picture.
    void moveWithinPicture(QPointF origin);
    void followAppearance();
    void panBy(QPointF onScreen);
    void keepSheetInView();
    void paintMinimap(QPainter &painter);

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
    double greatestFit_ = 1;
    QRectF interest_;
    bool pannedOrZoomed_ = false;
    Drag drag_ = Drag::None;
    QPointF grabbed_;
};

} // namespace irscope
