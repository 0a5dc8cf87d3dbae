/// Renders a drawing as SVG or PNG. Both need a QGuiApplication, for its fonts, but no display.
#pragma once

#include "model/geometry.h"
#include "render/theme.h"

#include <QSizeF>

#include <functional>

class QPaintDevice;
class QPainter;

namespace irscope {

struct Drawing {
    QString title;
    Size size;
    QColor background;
    /// The callback that draws. `zoom` is in pixels per unit, so that it can skip details too small to see.
    std::function<void(QPainter &, double zoom)> paint;
};

/// Returns the size of the drawing with its margin.
[[nodiscard]] QSizeF sizeOf(const Drawing &drawing);
/// Paints the background, and the drawing within the margin.
void paintOn(QPaintDevice &device, const Drawing &drawing, double zoom);

[[nodiscard]] std::string svgOf(const Drawing &drawing);

/// Renders at 2 pixels per unit, or fewer to stay within 32,000 pixels a side and 64 million in total.
[[nodiscard]] std::string pngOf(const Drawing &drawing);

} // namespace irscope
