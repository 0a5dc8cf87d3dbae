/// Converts drawings to compact inline SVG that follows the web page's light or dark theme.
#pragma once

#include "render/image.h"

#include <map>

namespace irscope {

struct FigureStyle {
    QRgb fill = 0; ///< A fully transparent `fill` or `stroke` means none.
    QRgb stroke = 0;
    std::string declarations; ///< The other properties, as CSS.

    auto operator<=>(const FigureStyle &) const = default;
};

/// Collects the pictures of one page, so that they share CSS classes.
class HtmlPictures {
public:
    /// Returns an `<svg>` element. `draw` must draw the same shapes in every theme.
    [[nodiscard]] QString add(const std::function<Drawing(const Theme &)> &draw);

    [[nodiscard]] QString rules() const { return rules_; }
    /// Returns the CSS custom properties for the colours in `rules()`.
    [[nodiscard]] QString colours(bool dark) const;

private:
    [[nodiscard]] std::size_t classOf(const FigureStyle &light, const FigureStyle &dark);
    /// Returns the CSS declarations that give `fill` or `stroke` its colour in both themes.
    [[nodiscard]] QString paintOf(const QString &property, QRgb light, QRgb dark);

    /// Maps a light style, with its dark fill and stroke, to the number of its CSS class.
    std::map<std::tuple<FigureStyle, QRgb, QRgb>, std::size_t> classes_;
    QString rules_;
    QList<std::pair<QString, QString>> colours_;
};

} // namespace irscope
