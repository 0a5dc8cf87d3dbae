/// Finds each piece of text that a widget really draws, with its size and the colour behind it.
#pragma once

#include <QColor>
#include <QString>

#include <vector>

class QWidget;

namespace irscope::test {

struct DrawnText {
    QString text;
    QColor colour;
    QColor background;
    double pixels = 0; ///< The font's size on the screen, after any zoom.
};

[[nodiscard]] std::vector<DrawnText> textsOf(QWidget &widget);

} // namespace irscope::test
