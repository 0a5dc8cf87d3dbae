/// The program's icons: small SVG files in resources/icons, drawn in the colours of the current theme.
#pragma once

#include <QIcon>

namespace irscope {

/// Returns an icon that takes its colour from the application's palette each time that it is drawn.
[[nodiscard]] QIcon icon(const QString &name);

/// Draws an icon in one colour.
void drawIcon(QPainter &painter, const QString &name, const QRectF &area, const QColor &colour);

} // namespace irscope
