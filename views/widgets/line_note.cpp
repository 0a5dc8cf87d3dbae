#include "views/widgets/line_note.h"

#include <QGuiApplication>
#include <QPainter>

namespace irscope {

void drawNote(QPainter &painter, const QRectF &room, const LineNote &note, int codePixels) {
    QFont font = QGuiApplication::font();
    font.setPixelSize(codePixels - 1);
    font.setItalic(true);
    const QFontMetrics metrics(font);
    if (room.width() < 5 * metrics.averageCharWidth())
        return;
    const bool fits = metrics.horizontalAdvance(note.text.section(':', 0, 0) + ": …") <= room.width();
    const QString &text = fits || note.brief.isEmpty() ? note.text : note.brief;
    painter.save();
    painter.setFont(font);
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                     metrics.elidedText(text, Qt::ElideRight, int(room.width())));
    painter.restore();
}

} // namespace irscope
