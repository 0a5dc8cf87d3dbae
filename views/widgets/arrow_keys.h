/// Lets a widget keep the keys that otherwise move between steps.
#pragma once

class QWidget;

namespace irscope {

/// Delivers Up, Down, Home and End to the widget while it has the focus, and not to the window's shortcuts.
void keepArrowKeys(QWidget &widget);

} // namespace irscope
