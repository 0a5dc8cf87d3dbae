#include "text_spy.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <QWidget>

namespace irscope::test {
namespace {

/// Paints all but text into an image, and looks there for what each text would stand on.
class Spy : public QPaintDevice, public QPaintEngine {
public:
    explicit Spy(QSize size) : QPaintEngine(AllFeatures), image_(size, QImage::Format_RGB32) {
        image_.fill(Qt::magenta);
    }

    [[nodiscard]] QPaintEngine *paintEngine() const override { return const_cast<Spy *>(this); }
    bool begin(QPaintDevice *) override { return true; }
    bool end() override { return true; }
    void updateState(const QPaintEngineState &) override {}
    [[nodiscard]] Type type() const override { return User; }

    void drawPath(const QPainterPath &path) override { prepared()->drawPath(path); }
    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF *points, int count, PolygonDrawMode mode) override {
        if (mode == PolylineMode)
            prepared()->drawPolyline(points, count);
        else
            prepared()->drawPolygon(points, count);
    }
    void drawPixmap(const QRectF &to, const QPixmap &pixmap, const QRectF &from) override {
        prepared()->drawPixmap(to, pixmap, from);
    }

    void drawTextItem(const QPointF &at, const QTextItem &item) override {
        const QTransform transform = state->transform();
        const QRegion shown = clip();
        std::map<QRgb, int> votes; // A line that passes behind the text is not its background.
        for (const double x : {0.2, 0.5, 0.8})
            for (const double y : {0.1, 0.3, 0.5})
                if (const QPoint point =
                        transform.map(at + QPointF(x * item.width(), -y * item.ascent())).toPoint();
                    shown.contains(point))
                    ++votes[image_.pixel(point)];
        if (votes.empty() || item.text().trimmed().isEmpty())
            return;
        const auto most = std::ranges::max_element(votes, {}, [](const auto &vote) { return vote.second; });
        if (most->second >= 4)
            texts.push_back(
                {item.text(), state->pen().color(), most->first,
                 QFontInfo(item.font()).pixelSize() * std::sqrt(std::abs(transform.determinant()))});
    }

    std::vector<DrawnText> texts;

protected:
    [[nodiscard]] int metric(PaintDeviceMetric which) const override {
        switch (which) {
        case PdmWidth:
            return image_.width();
        case PdmHeight:
            return image_.height();
        case PdmDpiX:
        case PdmDpiY:
        case PdmPhysicalDpiX:
        case PdmPhysicalDpiY:
            return image_.logicalDpiY();
        case PdmDepth:
            return image_.depth();
        case PdmDevicePixelRatioScaled:
            return int(devicePixelRatioFScale());
        default:
            return 1;
        }
    }

private:
    [[nodiscard]] QRegion clip() const {
        QRegion region = systemClip().isEmpty() ? image_.rect() : systemClip() & image_.rect();
        if (painter()->hasClipping())
            region &= state->transform().mapRect(painter()->clipBoundingRect()).toRect();
        return region;
    }

    std::unique_ptr<QPainter> prepared() {
        auto real = std::make_unique<QPainter>(&image_);
        real->setClipRegion(clip());
        real->setTransform(state->transform());
        real->setPen(state->pen());
        real->setBrush(state->brush());
        real->setOpacity(state->opacity());
        return real;
    }

    QImage image_;
};

} // namespace

std::vector<DrawnText> textsOf(QWidget &widget) {
    Spy spy(widget.size());
    QPainter painter(&spy);
    widget.render(&painter);
    painter.end();
    return spy.texts;
}

} // namespace irscope::test
