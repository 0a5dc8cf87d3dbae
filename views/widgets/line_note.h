/// A short note after a line of code, with a longer one as its tooltip.
#pragma once

#include <QString>

class QPainter;
class QRectF;

namespace irscope {

struct LineNote {
    QString text; ///< May be empty.
    QString tooltip;
    QString brief{};       ///< Replaces the text where not even its part before a colon fits.
    bool isMissed = false; ///< True if it is about something that a pass did not do.
    bool operator==(const LineNote &) const = default;
};

/// Draws the text in the room that its line leaves, in the painter's pen. It is shortened to fit.
void drawNote(QPainter &painter, const QRectF &room, const LineNote &note, int codePixels);

} // namespace irscope
