#include "views/widgets/line_note.h"

#include <QGuiApplication>
#include <QPainter>

namespace irscope {

void drawNote(QPainter &painter, const QRectF &room, const QString &text, int codePixels) {
    QFont font = QGuiApplication::font();
    font.setPixelSize(codePixels - 1);
    font.setItalic(true);
    const QFontMetrics metrics(font);
    if (room.width() < 5 * metrics.averageCharWidth())
        return;
    painter.save();
    painter.setFont(font);
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                     metrics.elidedText(text, Qt::ElideRight, int(room.width())));
    painter.restore();
}

} // namespace irscope
