/// Records what a drawing paints as a list of SVG elements, with their styles apart from their geometry.
///
/// QSvgGenerator writes the painter's whole state for each element, which takes far longer than the painting.
#pragma once

#include "render/image.h"

#include <QTransform>

#include <vector>

namespace irscope {

struct FigureStyle {
    QRgb fill = 0; ///< A fully transparent `fill` or `stroke` means none.
    QRgb stroke = 0;
    std::string declarations; ///< The other properties, as CSS.

    auto operator<=>(const FigureStyle &) const = default;
};

struct Figure {
    const char *element = "";
    std::string geometry; ///< SVG attributes, each after a space.
    QString text;
    FigureStyle style;
    QTransform transform;
};

/// Returns the drawing's SVG elements. Supports solid brushes, pens and text; not gradients, images or clips.
[[nodiscard]] std::vector<Figure> figuresOf(const Drawing &drawing);

} // namespace irscope
