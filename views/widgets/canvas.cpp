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
constexpr QSizeF minimapRoom(150, 190);
constexpr double narrowestMinimap = 24;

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

double Canvas::legible(double least) const {
    return (appearance_.isPresenting() && least > 0 ? std::max(least, leastPresentedZoom) : least) *
           magnification_;
}

void Canvas::setPicture(QSizeF size, Paint paint) {
    size_ = size;
    paint_ = std::move(paint);
    message_.clear();
    keepSheetInView();
    repaintAll();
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
        magnification_);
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
    zoom_ = std::max(zoomToFit(), legible(leastZoom));
    const auto start = [&](double extent, double room, double centre) {
        const double edge = margin / zoom_;
        return extent + 2 * edge <= room ? (extent - room) / 2
                                         : std::clamp(centre - room / 2, -edge, extent + edge - room);
    };
    const QSizeF room = visible().size();
    // If the area is taller than the view, show its top.
    const double middle = std::min(interest.center().y(), interest.top() + room.height() * 0.4);
    origin_ = {start(size_.width(), room.width(), interest.center().x()),
               start(size_.height(), room.height(), middle)};
    pannedOrZoomed_ = false;
    update();
}

void Canvas::place(QPointF inPicture, QPointF onScreen) {
    origin_ = inPicture - onScreen / zoom_;
    pannedOrZoomed_ = true;
    keepSheetInView();
    update();
}

void Canvas::reveal(const QRectF &area) {
    const QRectF head(area.topLeft(), area.size().boundedTo(visible().size() * 0.7));
    if (!visible().contains(head))
        place(head.center(), QRectF(rect()).center());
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
    if (!paint_ || size_.isEmpty() || visible().contains(QRectF({}, size_)))
        return {};
    QSizeF extent = size_.scaled(minimapRoom.boundedTo(QSizeF(size()) / 3), Qt::KeepAspectRatio)
                        .expandedTo({narrowestMinimap, narrowestMinimap})
                        .toSize();
    // A sheet that only scrolls vertically gets a narrow minimap, which does not cover it.
    if (content_ == Content::Sheet && size_.width() <= visible().width())
        extent = {narrowestMinimap, std::floor(height() * 0.7)};
    return {QPointF(width() - extent.width() - 8, height() - extent.height() - 8), extent};
}

void Canvas::paintMinimap(QPainter &painter) {
    const QRectF map = minimap();
    if (map.isEmpty())
        return;
    const Theme &theme = appearance_.theme();
    const QTransform shrink =
        QTransform::fromScale(map.width() / size_.width(), map.height() / size_.height());
    if (const QSize pixels = (map.size() * devicePixelRatioF()).toSize(); thumbnail_.size() != pixels) {
        thumbnail_ = QPixmap(pixels);
        thumbnail_.setDevicePixelRatio(devicePixelRatioF());
        thumbnail_.fill(theme.panel);
        QPainter small(&thumbnail_);
        small.setTransform(shrink);
        paint_(small, QRectF({}, size_), std::min({shrink.m11(), shrink.m22(), 0.05}));
    }
    painter.drawPixmap(map.topLeft(), thumbnail_);
    painter.setPen(theme.dimText);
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
    const QString text = describe && paint_ ? describe(toPicture(help->pos())) : QString();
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
    const QPointF centre = QRectF(rect()).center();
    if (const QPoint way = arrowDirectionOf(*event); !way.isNull()) {
        if (paint_)
            emit arrowKeyPressed(way.x(), way.y());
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
    drag_ = minimap().contains(grabbed_) ? Drag::Minimap : Drag::Undecided;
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
              QRectF(rect()).center());
}

void Canvas::mouseReleaseEvent(QMouseEvent *event) {
    unsetCursor();
    if (std::exchange(drag_, Drag::None) == Drag::Undecided && paint_)
        emit clicked(toPicture(event->position()));
}

void Canvas::mouseDoubleClickEvent(QMouseEvent *event) {
    if (paint_ && !minimap().contains(event->position()))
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
