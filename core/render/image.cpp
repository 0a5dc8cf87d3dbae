#include "render/image.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QSvgGenerator>

#include <cmath>

namespace irscope {

constexpr double margin = 12;

QSizeF sizeOf(const Drawing &drawing) {
    return {std::ceil(drawing.size.width + 2 * margin), std::ceil(drawing.size.height + 2 * margin)};
}

void paintOn(QPaintDevice &device, const Drawing &drawing, double zoom) {
    QPainter painter(&device);
    painter.scale(zoom, zoom);
    painter.fillRect(QRectF({}, sizeOf(drawing)), drawing.background);
    painter.translate(margin, margin);
    drawing.paint(painter, zoom);
}

std::string svgOf(const Drawing &drawing) {
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(96);
    generator.setSize(sizeOf(drawing).toSize());
    generator.setViewBox(QRectF({}, sizeOf(drawing)));
    // Only some Qt versions escape the title, so replace the characters that would need escaping.
    generator.setTitle(
        QString(drawing.title).replace('<', u'‹').replace('>', u'›').replace('&', u'＆').replace('"', u'”'));
    generator.setDescription("Drawn by irscope");
    paintOn(generator, drawing, 1);
    // Qt names only the first of a font's families, which the reader may not have.
    return QByteArray(buffer.data())
        .replace("font-family=\"JetBrains Mono\"", "font-family=\"JetBrains Mono, monospace\"")
        .toStdString();
}

std::string pngOf(const Drawing &drawing) {
    const QSizeF size = sizeOf(drawing);
    const double zoom = std::min({2.0, 32'000 / std::max(size.width(), size.height()),
                                  std::sqrt(64e6 / (size.width() * size.height()))});
    QImage image((size * zoom).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    image.fill(drawing.background);
    paintOn(image, drawing, zoom);
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data().toStdString();
}

} // namespace irscope
