#include "render/html_pictures.h"

#include <QMap>
#include <QXmlStreamReader>

namespace irscope {
namespace {

using Properties = QMap<QString, QString>;

/// An element that draws, with all that it inherits. Qt repeats the painter's whole state for each.
struct Figure {
    QString name;
    QString geometry; ///< As attributes.
    QString text;
    Properties style;
};

struct Picture {
    QString viewBox;
    std::vector<Figure> figures;
};

bool isStyle(QStringView name) {
    return name.startsWith(u"fill") || name.startsWith(u"stroke") || name == u"font-size" ||
           name == u"font-weight" || name == u"font-style" || name == u"opacity" ||
           name == u"vector-effect" || name == u"transform";
}

Picture read(const Drawing &drawing) {
    static const QStringList shapes = {"path", "rect",     "circle",  "ellipse",
                                       "line", "polyline", "polygon", "text"};
    static const QStringList measures = {"x", "y",  "x1", "y1", "x2", "y2", "width", "height",
                                         "r", "rx", "ry", "cx", "cy", "d",  "points"};
    Picture picture;
    QXmlStreamReader xml(QByteArray::fromStdString(svgOf(drawing)));
    std::vector<Properties> inherited(1);
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::EndElement)
            inherited.pop_back();
        if (!xml.isStartElement())
            continue;
        Figure figure{xml.name().toString(), {}, {}, inherited.back()};
        for (const QXmlStreamAttribute &attribute : xml.attributes()) {
            const QString name = attribute.name().toString();
            if (name == "viewBox")
                picture.viewBox = attribute.value().toString();
            else if (isStyle(name))
                figure.style[name] = attribute.value().toString();
            else if (measures.contains(name))
                figure.geometry += ' ' + name + "=\"" + attribute.value().toString().toHtmlEscaped() + '"';
        }
        if (figure.name == "svg" || figure.name == "g") {
            inherited.push_back(std::move(figure.style));
            continue;
        }
        figure.text = xml.readElementText(QXmlStreamReader::SkipChildElements);
        if (shapes.contains(figure.name))
            picture.figures.push_back(std::move(figure));
    }
    return picture;
}

} // namespace

QString HtmlPictures::add(const std::function<Drawing(const Theme &)> &draw) {
    const Drawing drawing = draw(Theme::light());
    const Picture light = read(drawing);
    const Picture dark = read(draw(Theme::dark()));
    const QStringList box = light.viewBox.split(' ');
    QString svg = QStringLiteral(R"(<svg role="img" aria-label="%1" viewBox="%2" width="%3" height="%4"><g>)")
                      .arg(drawing.title.toHtmlEscaped(), light.viewBox, box.value(2), box.value(3));
    QString transform;
    for (std::size_t i = 0; i < std::min(light.figures.size(), dark.figures.size()); ++i) {
        const Figure &figure = light.figures[i];
        QString declarations;
        for (const auto &[name, value] : figure.style.asKeyValueRange())
            if (name != "transform")
                declarations += name + ':' +
                                (value.startsWith('#') ? colourOf(value, dark.figures[i].style.value(name))
                                 : name == "font-size" ? value + "px"
                                                       : value) +
                                ';';
        if (!classes_.contains(declarations)) {
            rules_ += QStringLiteral(".p%1{%2}\n").arg(classes_.size()).arg(declarations);
            classes_.insert(declarations, classes_.size());
        }
        if (const QString own = figure.style.value("transform"); std::exchange(transform, own) != own)
            svg += "</g><g transform=\"" + own + "\">";
        svg += '<' + figure.name + " class=\"p" + QString::number(classes_.value(declarations)) + '"' +
               figure.geometry +
               (figure.text.isEmpty() ? QString("/>")
                                      : '>' + figure.text.toHtmlEscaped() + "</" + figure.name + '>');
    }
    return svg + "</g></svg>";
}

QString HtmlPictures::colourOf(const QString &light, const QString &dark) {
    const std::pair both(light, dark);
    if (!colours_.contains(both))
        colours_.append(both);
    return QStringLiteral("var(--p%1)").arg(colours_.indexOf(both));
}

QString HtmlPictures::rules() const {
    return rules_;
}

QString HtmlPictures::colours(bool dark) const {
    QString css;
    for (qsizetype i = 0; i < colours_.size(); ++i)
        css += QStringLiteral("--p%1:%2;").arg(i).arg(dark ? colours_[i].second : colours_[i].first);
    return css;
}

} // namespace irscope
