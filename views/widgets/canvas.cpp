#include "views/widgets/canvas.h"

#include "views/widgets/widgets.h"

#include <QApplication>
#include <QPainter>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace irscope {
namespace {

constexpr double margin = 22;
constexpr double greatestZoom = 4;
constexpr double leastSheetZoom = 0.3;
constexpr double leastPresentedZoom = 0.8;
/// The zoom at which a graph opens that is too large to fit, unless its width fits at a smaller one.
constexpr double comfortableZoom = 0.9;
constexpr double narrowestMinimap = 24;
constexpr double widestMinimap = 84;
constexpr int minimapMargin = 6;

} // namespace

Canvas::Canvas(const Appearance &appearance, Content content) : appearance_(appearance), content_(content) {
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(120, 80);
    connect(&appearance, &Appearance::changed, this, &Canvas::followAppearance);
}

void Canvas::followAppearance() {
    repaintAll();
    const double factor = appearance_.magnification() / magnification_;
    if (factor == 1)
        return;
    magnification_ = appearance_.magnification();
    if (content_ == Content::Graph && !pannedOrZoomed_)
        fit(leastZoom_, interest_);
    else
        zoomBy(factor, {content_ == Content::Graph ? width() / 2.0 : 0, 0});
}

double Canvas::minimumZoom(double least) const {
    return (appearance_.isPresenting() && least > 0 ? std::max(least, leastPresentedZoom) : least) *
           magnification_;
}

void Canvas::setPicture(QSizeF size, Paint paint) {
    size_ = size;
    paint_ = std::move(paint);
    message_.clear();
    keepSheetInView();
    repaintAll();
    accessibleItems.notifyReplaced();
}

void Canvas::setMessage(const QString &message) {
    setPicture({}, nullptr);
    message_ = message;
}

void Canvas::setCaption(const QString &caption) {
    caption_ = caption;
    update();
}

void Canvas::repaintAll() {
    thumbnail_ = {};
    update();
}

double Canvas::zoomToFit() const {
    if (size_.isEmpty())
        return magnification_;
    return std::clamp(
        std::min((width() - 2 * margin) / size_.width(), (height() - 2 * margin) / size_.height()), 1e-4,
        greatestFit_ * magnification_);
}

QRect Canvas::pictureArea() const {
    const QSizeF shown = size_ * zoom_;
    const double across = shown.width() / width();
    const double down = shown.height() / height();
    // A sheet is laid out for the whole width, and leaves room at its right for a narrow minimap.
    if (!paint_ || (content_ == Content::Sheet ? across <= 1.001 : std::max(across, down) <= 1))
        return rect();
    const auto thickness = [](double wanted, double room) {
        return int(std::max(std::min({wanted, widestMinimap, room / 5}), narrowestMinimap)) +
               2 * minimapMargin;
    };
    if (content_ == Content::Graph && down >= across)
        return rect().adjusted(0, 0, -thickness(height() * size_.width() / size_.height(), width()), 0);
    return rect().adjusted(0, 0, 0, -thickness(width() * size_.height() / size_.width(), height()));
}

void Canvas::keepSheetInView() {
    if (content_ != Content::Sheet)
        return;
    // Round to whole pixels, so that labels fixed to the canvas's edge do not jitter.
    const auto within = [&](double start, double spare) {
        return std::round(std::clamp(start, 0.0, std::max(spare, 0.0)) * zoom_) / zoom_;
    };
    const QSizeF spare = size_ - visible().size();
    origin_ = {within(origin_.x(), spare.width()), within(origin_.y(), spare.height())};
}

void Canvas::fit(double leastZoom, const QRectF &interest) {
    if (content_ == Content::Sheet) {
        zoomBy(magnification_ / zoom_, {});
        return place({}, {});
    }
    leastZoom_ = leastZoom;
    interest_ = interest;
    // A graph that is cut at one edge is easier to read than one cut at two, so try to fit its width.
    const double toFitWidth = (width() - 2 * (margin + minimapMargin) - widestMinimap) / size_.width();
    const double comfortable = std::max(comfortableZoom * magnification_, minimumZoom(leastZoom));
    zoom_ = fitsAt(leastZoom)                      ? zoomToFit()
            : toFitWidth >= minimumZoom(leastZoom) ? std::min(toFitWidth, comfortable)
                                                   : comfortable;
    const QSizeF room = visible().size();
    // If the area is larger than the view, show its top left corner.
    const QPointF middle(std::min(interest.center().x(), interest.left() + room.width() * 0.45),
                         std::min(interest.center().y(), interest.top() + room.height() * 0.4));
    moveWithinPicture(middle - QPointF(room.width(), room.height()) / 2);
    pannedOrZoomed_ = false;
}

void Canvas::moveWithinPicture(QPointF origin) {
    const auto start = [&](double wanted, double extent, double room) {
        const double edge = margin / zoom_;
        return extent + 2 * edge <= room ? (extent - room) / 2
                                         : std::clamp(wanted, -edge, extent + edge - room);
    };
    const QSizeF room = visible().size();
    origin_ = {start(origin.x(), size_.width(), room.width()),
               start(origin.y(), size_.height(), room.height())};
    update();
}

void Canvas::align(QPointF inPicture, QPointF onScreen) {
    moveWithinPicture(inPicture - onScreen / zoom_);
    interest_ = {visible().center(), QSizeF()};
}

void Canvas::place(QPointF inPicture, QPointF onScreen) {
    origin_ = inPicture - onScreen / zoom_;
    pannedOrZoomed_ = true;
    keepSheetInView();
    update();
}

QRectF Canvas::topLeftPartOf(const QRectF &area) const {
    return {area.topLeft(), area.size().boundedTo(visible().size() * 0.7)};
}

void Canvas::reveal(const QRectF &area) {
    if (!isInView(area))
        place(topLeftPartOf(area).center(), QRectF(pictureArea()).center());
}

void Canvas::zoomBy(double factor, QPointF onScreen) {
    const QPointF fixed = toPicture(onScreen);
    const bool isSheet = content_ == Content::Sheet;
    zoom_ = std::clamp(zoom_ * factor, isSheet ? leastSheetZoom : std::min(zoomToFit() / 2, zoom_),
                       greatestZoom * magnification_);
    if (isSheet)
        emit viewportResized();
    place(fixed, onScreen);
}

void Canvas::panBy(QPointF onScreen) {
    // Some of the picture always stays in view.
    const QSizeF room = visible().size() * 0.9;
    const QPointF wanted = origin_ - onScreen / zoom_;
    place({std::clamp(wanted.x(), -room.width(), std::max(size_.width() - room.width() / 9, 0.0)),
           std::clamp(wanted.y(), -room.height(), std::max(size_.height() - room.height() / 9, 0.0))},
          {});
}

QRectF Canvas::minimap() const {
    const QRect area = pictureArea();
    if (area == rect()) {
        if (content_ == Content::Graph || !paint_ || size_.height() <= visible().height())
            return {};
        const double tall = std::floor(height() * 0.7);
        return {width() - narrowestMinimap - 8, height() - tall - 8, narrowestMinimap, tall};
    }
    const QRect strip = area.width() < width() ? rect().adjusted(area.width(), 0, 0, 0)
                                               : rect().adjusted(0, area.height(), 0, 0);
    const QRect room = strip.adjusted(minimapMargin, minimapMargin, -minimapMargin, -minimapMargin);
    const QSizeF extent =
        size_.scaled(room.size(), Qt::KeepAspectRatio).expandedTo({narrowestMinimap, narrowestMinimap});
    return {room.topLeft(), extent.toSize()};
}

void Canvas::paintMinimap(QPainter &painter) {
    const QRectF map = minimap();
    if (map.isEmpty())
        return;
    const Theme &theme = appearance_.theme();
    for (const QRect &strip : QRegion(rect()) - pictureArea())
        painter.fillRect(strip, theme.panel);
    const QTransform shrink =
        QTransform::fromScale(map.width() / size_.width(), map.height() / size_.height());
    if (const QSize pixels = (map.size() * devicePixelRatioF()).toSize(); thumbnail_.size() != pixels) {
        thumbnail_ = QPixmap(pixels);
        thumbnail_.setDevicePixelRatio(devicePixelRatioF());
        thumbnail_.fill(theme.background);
        QPainter small(&thumbnail_);
        small.setTransform(shrink);
        paint_(small, QRectF({}, size_), std::min({shrink.m11(), shrink.m22(), 0.05}));
    }
    painter.drawPixmap(map.topLeft(), thumbnail_);
    painter.setPen(theme.border);
    painter.drawRect(map);
    QColor tint = theme.accent;
    painter.setPen(QPen(tint, 1.5));
    tint.setAlphaF(0.15F);
    painter.setBrush(tint);
    painter.drawRect(shrink.mapRect(visible()).translated(map.topLeft()) & map);
}

void Canvas::paintEvent(QPaintEvent *) {
    const Theme &theme = appearance_.theme();
    QPainter painter(this);
    painter.fillRect(rect(), theme.background);
    if (paint_) {
        painter.save();
        // Whole pixels keep text and lines crisp.
        painter.translate(QPointF((-origin_ * zoom_ * devicePixelRatioF()).toPoint()) / devicePixelRatioF());
        painter.scale(zoom_, zoom_);
        paint_(painter, visible(), zoom_);
        painter.restore();
    }
    painter.setPen(theme.dimText);
    painter.drawText(rect().adjusted(30, 0, -30, 0), Qt::AlignCenter | Qt::TextWordWrap, message_);
    if (!caption_.isEmpty()) {
        const QRect tag(0, 0, fontMetrics().horizontalAdvance(caption_) + 16, fontMetrics().height() + 6);
        painter.fillRect(tag, theme.panel);
        painter.drawText(tag, Qt::AlignCenter, caption_);
    }
    paintMinimap(painter);
}

void Canvas::resizeEvent(QResizeEvent *event) {
    if (content_ == Content::Sheet)
        emit viewportResized();
    else if (!pannedOrZoomed_)
        fit(leastZoom_, interest_);
    else if (event->oldSize().isValid()) // Keep the centre in place when a pane opens or closes.
        origin_.rx() += (event->oldSize().width() - width()) / (2 * zoom_);
}

bool Canvas::event(QEvent *event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const QString text = describe && paint_ && pictureArea().contains(help->pos())
                             ? describe(toPicture(help->pos()))
                             : QString();
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainTooltip(text), this);
    return true;
}

void Canvas::wheelEvent(QWheelEvent *event) {
    const QPointF turn =
        event->pixelDelta().isNull() ? QPointF(event->angleDelta()) * 0.75 : event->pixelDelta();
    if (event->modifiers() & Qt::ControlModifier)
        zoomBy(std::pow(1.2, event->angleDelta().y() / 120.0), event->position());
    else
        panBy(event->modifiers() & Qt::ShiftModifier ? turn.transposed() : turn);
}

void Canvas::keyPressEvent(QKeyEvent *event) {
    const QPointF centre = QRectF(pictureArea()).center();
    if (const QPoint way = arrowDirectionOf(*event); !way.isNull()) {
        if (paint_)
            emit arrowKeyPressed(way.x(), way.y());
        accessibleItems.notifyCurrentChanged();
        return;
    }
    switch (event->key()) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
        if (const std::optional<QPointF> point = paint_ && selectedPoint ? selectedPoint() : std::nullopt)
            emit enterPressed(*point);
        return;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomBy(1.25, centre);
    case Qt::Key_Minus:
        return zoomBy(0.8, centre);
    case Qt::Key_0:
        return fit();
    case Qt::Key_1:
        return zoomBy(magnification_ / zoom_, centre);
    case Qt::Key_Left:
        return panBy({80, 0});
    case Qt::Key_Right:
        return panBy({-80, 0});
    case Qt::Key_PageUp:
        return panBy({0, centre.y()});
    case Qt::Key_PageDown:
        return panBy({0, -centre.y()});
    default:
        QWidget::keyPressEvent(event);
    }
}

void Canvas::mousePressEvent(QMouseEvent *event) {
    if (event->button() == Qt::RightButton)
        return;
    grabbed_ = event->position();
    drag_ = minimap().contains(grabbed_) || !pictureArea().contains(event->pos()) ? Drag::Minimap
                                                                                  : Drag::Undecided;
    mouseMoveEvent(event);
}

void Canvas::mouseMoveEvent(QMouseEvent *event) {
    const QPointF at = event->position();
    if (drag_ == Drag::Undecided && (at - grabbed_).manhattanLength() >= QApplication::startDragDistance()) {
        drag_ = Drag::Picture;
        setCursor(Qt::ClosedHandCursor);
    }
    if (drag_ == Drag::Picture)
        panBy(at - std::exchange(grabbed_, at));
    if (const QRectF map = minimap(); drag_ == Drag::Minimap && !map.isEmpty())
        place({std::clamp((at.x() - map.left()) / map.width(), 0.0, 1.0) * size_.width(),
               std::clamp((at.y() - map.top()) / map.height(), 0.0, 1.0) * size_.height()},
              QRectF(pictureArea()).center());
}

void Canvas::mouseReleaseEvent(QMouseEvent *event) {
    unsetCursor();
    if (std::exchange(drag_, Drag::None) == Drag::Undecided && paint_)
        emit clicked(toPicture(event->position()));
}

void Canvas::mouseDoubleClickEvent(QMouseEvent *event) {
    if (paint_ && pictureArea().contains(event->pos()) && !minimap().contains(event->position()))
        emit doubleClicked(toPicture(event->position()));
}

void Canvas::contextMenuEvent(QContextMenuEvent *event) {
    if (!paint_)
        return;
    const bool byKey = event->reason() == QContextMenuEvent::Keyboard && selectedPoint;
    const QPointF point = (byKey ? selectedPoint() : std::nullopt).value_or(toPicture(event->pos()));
    emit menuRequested(point, mapToGlobal(toScreen(point).toPoint()));
}

} // namespace irscope
