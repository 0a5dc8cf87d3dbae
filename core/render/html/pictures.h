/// Drawings as SVG inside a web page: small, and in the page's light or dark colours.
#pragma once

#include "render/html/figure_recorder.h"

#include <QStringList>

#include <map>

namespace irscope {

/// The pictures of one page share their styles.
class HtmlPictures {
public:
    /// An `svg` element. `draw` must draw the same shapes in every theme.
    [[nodiscard]] QString add(const std::function<Drawing(const Theme &)> &draw);

    /// The classes that the pictures use.
    [[nodiscard]] QString rules() const;
    /// The custom properties that those refer to.
    [[nodiscard]] QString colours(bool dark) const;

private:
    [[nodiscard]] std::size_t classOf(const FigureStyle &light, const FigureStyle &dark);
    /// The declarations that give `fill` or `stroke` its colour in both themes.
    [[nodiscard]] QString paintOf(const QString &property, QRgb light, QRgb dark);

    /// By the light style, and the dark fill and stroke.
    std::map<std::tuple<FigureStyle, QRgb, QRgb>, std::size_t> classes_;
    QString rules_;
    QList<std::pair<QString, QString>> colours_;
};

} // namespace irscope
