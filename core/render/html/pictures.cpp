#include "render/html/pictures.h"

namespace irscope {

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
