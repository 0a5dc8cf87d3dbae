#include "render/html/figure_recorder.h"

#include <QPaintEngine>
#include <QPainterPath>

#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace irscope {
namespace {

/// Prints a number rounded to two decimals, independent of the locale.
std::string decimal(double value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), std::round(value * 100) / 100).ptr};
}

std::string declarationsOf(const QPen &pen) {
    const double width = pen.widthF() == 0 ? 1 : pen.widthF();
    std::string css = "stroke-width:" + decimal(width) + ";stroke-linecap:";
    css += pen.capStyle() == Qt::FlatCap ? "butt" : pen.capStyle() == Qt::RoundCap ? "round" : "square";
    css += pen.joinStyle() == Qt::BevelJoin   ? ";stroke-linejoin:bevel;"
           : pen.joinStyle() == Qt::RoundJoin ? ";stroke-linejoin:round;"
                                              : ";";
    if (pen.isCosmetic())
        css += "vector-effect:non-scaling-stroke;";
    if (pen.style() != Qt::SolidLine) {
        css += "stroke-dasharray:";
        for (const double length : pen.dashPattern())
            css += decimal(length * width) + ' ';
        css.back() = ';';
    }
    return css;
}

class FigureEngine : public QPaintEngine {
public:
    FigureEngine() : QPaintEngine(AllFeatures) {}

    bool begin(QPaintDevice *) override { return true; }
    bool end() override { return true; }
    void updateState(const QPaintEngineState &) override {}
    void drawPixmap(const QRectF &, const QPixmap &, const QRectF &) override {}
    [[nodiscard]] Type type() const override { return User; }

    using QPaintEngine::drawPolygon;
    using QPaintEngine::drawRects;

    void drawRects(const QRectF *rects, int count) override {
        for (const QRectF &given : std::span(rects, count)) {
            const QRectF rect = given.normalized();
            addShape("rect", " x=" + decimal(rect.x()) + " y=" + decimal(rect.y()) +
                                 " width=" + decimal(rect.width()) + " height=" + decimal(rect.height()));
        }
    }

    void drawPath(const QPainterPath &path) override {
        std::string data = " d=\"";
        for (int i = 0; i < path.elementCount(); ++i) {
            const QPainterPath::Element element = path.elementAt(i);
            data += element.isMoveTo() ? 'M' : element.isLineTo() ? 'L' : element.isCurveTo() ? 'C' : ' ';
            data += decimal(element.x) + ',' + decimal(element.y);
        }
        addShape("path", data + '"');
        if (path.fillRule() == Qt::OddEvenFill)
            figures.back().style.declarations += "fill-rule:evenodd;";
    }

    void drawPolygon(const QPointF *points, int count, PolygonDrawMode mode) override {
        QPainterPath path;
        path.addPolygon(QList<QPointF>(points, points + count));
        if (mode != PolylineMode)
            path.closeSubpath();
        drawPath(path);
        if (mode == PolylineMode)
            figures.back().style.fill = 0;
    }

    void drawTextItem(const QPointF &baseline, const QTextItem &item) override {
        // Where one text needs two fonts, Qt passes glyphs without characters. These become outlines.
        if (item.text().isEmpty())
            return QPaintEngine::drawTextItem(baseline, item);
        const QFont font = item.font();
        figures.push_back({"text",
                           " x=" + decimal(baseline.x()) + " y=" + decimal(baseline.y()),
                           item.text(),
                           {colourOf(state->pen().brush()), 0,
                            "font-size:" + std::to_string(font.pixelSize()) +
                                "px;font-weight:" + std::to_string(font.weight()) +
                                (font.italic() ? ";font-style:italic;" : ";")},
                           state->transform()});
    }

    std::vector<Figure> figures;

private:
    [[nodiscard]] QRgb colourOf(const QBrush &brush) const {
        QColor colour = brush.color();
        colour.setAlphaF(colour.alphaF() * static_cast<float>(state->opacity()));
        return brush.style() == Qt::NoBrush ? 0 : colour.rgba();
    }

    void addShape(const char *element, std::string geometry) {
        const QPen pen = state->pen();
        FigureStyle style{colourOf(state->brush())};
        if (pen.style() != Qt::NoPen) {
            style.stroke = colourOf(pen.brush());
            style.declarations = declarationsOf(pen);
        }
        figures.push_back({element, std::move(geometry), {}, std::move(style), state->transform()});
    }
};

class FigureDevice : public QPaintDevice {
public:
    explicit FigureDevice(QSize size) : size_(size) {}

    [[nodiscard]] QPaintEngine *paintEngine() const override { return &engine; }

    mutable FigureEngine engine;

protected:
    [[nodiscard]] int metric(PaintDeviceMetric metric) const override {
        switch (metric) {
        case PdmWidth:
            return size_.width();
        case PdmHeight:
            return size_.height();
        case PdmDpiX:
        case PdmDpiY:
        case PdmPhysicalDpiX:
        case PdmPhysicalDpiY:
            return 96;
        case PdmDepth:
            return 32;
        case PdmDevicePixelRatio:
            return 1;
        default:
            return QPaintDevice::metric(metric);
        }
    }

private:
    QSize size_;
};

} // namespace

std::vector<Figure> figuresOf(const Drawing &drawing) {
    FigureDevice device(sizeOf(drawing).toSize());
    paintOn(device, drawing, 1);
    return std::move(device.engine.figures);
}

} // namespace irscope
