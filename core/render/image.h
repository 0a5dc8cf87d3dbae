/// Pictures as SVG and PNG files. Both need a QGuiApplication, for its fonts, but no display.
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
    /// `zoom` is how many pixels one unit gets, for leaving out what would be too small to see.
    std::function<void(QPainter &, double zoom)> paint;
};

/// With its margin.
[[nodiscard]] QSizeF sizeOf(const Drawing &drawing);
/// Paints the background, and the drawing within the margin.
void paintOn(QPaintDevice &device, const Drawing &drawing, double zoom);

[[nodiscard]] std::string svgOf(const Drawing &drawing);

/// Two pixels to the unit, or as many as keep the image within 32,000 pixels a side and 64 million in all.
[[nodiscard]] std::string pngOf(const Drawing &drawing);

} // namespace irscope
