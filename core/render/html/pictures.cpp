#include "render/html/pictures.h"

#include <QPaintEngine>
#include <QPainterPath>
#include <QTransform>

#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace irscope {
namespace {

struct Figure {
    const char *element = "";
    std::string geometry; ///< SVG attributes, each after a space.
    QString text;
    FigureStyle style;
    QTransform transform;
};

/// Prints a number rounded to one decimal, independent of the locale.
std::string decimal(double value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), std::round(value * 10) / 10).ptr};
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

/// Records what a drawing paints as a list of SVG elements, with their styles apart from their geometry.
///
/// QSvgGenerator writes the painter's whole state for each element, which takes far longer than the painting.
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
        // Relative coordinates are shorter. They are taken between rounded points, so no error adds up.
        QPointF start;
        QPointF latest;
        for (int i = 0; i < path.elementCount(); ++i) {
            const QPainterPath::Element element = path.elementAt(i);
            if (element.type != QPainterPath::CurveToDataElement)
                start = latest;
            latest = QPointF(std::round(element.x * 10), std::round(element.y * 10)) / 10;
            data += element.isMoveTo() ? 'm' : element.isLineTo() ? 'l' : element.isCurveTo() ? 'c' : ' ';
            data += decimal(latest.x() - start.x()) + ',' + decimal(latest.y() - start.y());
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

/// Returns the drawing's SVG elements. Supports solid brushes, pens and text; not gradients, images or clips.
std::vector<Figure> figuresOf(const Drawing &drawing) {
    FigureDevice device(sizeOf(drawing).toSize());
    paintOn(device, drawing, 1);
    return std::move(device.engine.figures);
}

} // namespace

QString HtmlPictures::add(const std::function<Drawing(const Theme &)> &draw) {
    const Drawing drawing = draw(Theme::light());
    const std::vector<Figure> light = figuresOf(drawing);
    const std::vector<Figure> dark = figuresOf(draw(Theme::dark()));
    std::string body;
    QTransform transform;
    for (std::size_t i = 0; i < std::min(light.size(), dark.size()); ++i) {
        const Figure &figure = light[i];
        if (std::exchange(transform, figure.transform) != figure.transform) {
            body += "</g><g transform=\"matrix(";
            for (const double entry : {transform.m11(), transform.m12(), transform.m21(), transform.m22(),
                                       transform.dx(), transform.dy()})
                body += QByteArray::number(entry).toStdString() + ' ';
            body += ")\">";
        }
        body.append("<").append(figure.element).append(" class=p");
        body.append(std::to_string(classOf(figure.style, dark[i].style))).append(figure.geometry);
        body += figure.text.isEmpty() ? " />" : '>' + figure.text.toHtmlEscaped().toStdString() + "</text>";
    }
    const QSize size = sizeOf(drawing).toSize();
    return QStringLiteral(R"(<svg role="img" aria-label="%1" viewBox="0 0 %2 %3" width="%2" height="%3"><g>)")
               .arg(drawing.title.toHtmlEscaped(), QString::number(size.width()),
                    QString::number(size.height())) +
           QString::fromStdString(body) + "</g></svg>";
}

std::size_t HtmlPictures::classOf(const FigureStyle &light, const FigureStyle &dark) {
    const auto [entry, isNew] = classes_.try_emplace({light, dark.fill, dark.stroke}, classes_.size());
    if (isNew) {
        rules_ += QStringLiteral(".p%1{").arg(entry->second) + paintOf("fill", light.fill, dark.fill);
        rules_ +=
            paintOf("stroke", light.stroke, dark.stroke) + QString::fromStdString(light.declarations) + "}\n";
    }
    return entry->second;
}

QString HtmlPictures::paintOf(const QString &property, QRgb light, QRgb dark) {
    if (qAlpha(light) == 0)
        return property + ":none;";
    const std::pair both(QColor(light).name(), QColor(dark).name());
    if (!colours_.contains(both))
        colours_.append(both);
    return QStringLiteral("%1:var(--p%2);%1-opacity:%3;")
        .arg(property, QString::number(colours_.indexOf(both)),
             QString::number(qAlpha(light) / 255.0, 'g', 3));
}

QString HtmlPictures::colours(bool dark) const {
    QString css;
    for (qsizetype i = 0; i < colours_.size(); ++i)
        css += QStringLiteral("--p%1:%2;").arg(i).arg(dark ? colours_[i].second : colours_[i].first);
    return css;
}

} // namespace irscope
