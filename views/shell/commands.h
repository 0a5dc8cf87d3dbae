/// All that the window offers to do, found by looking at it, so that no feature has to list its own.
#pragma once

#include <QString>

#include <functional>
#include <vector>

class QMainWindow;

namespace irscope {

struct WindowCommand {
    QString group; ///< Its menu, view or box, such as "View › Theme".
    QString title;
    QString keys; ///< Empty if it has none.
    bool isEnabled = true;
    bool isChecked = false;
    std::function<void()> run; ///< Does nothing once its action or box has gone.
};

/// The menus' items, the choices in the toolbar's boxes, and each view's own switches and shortcuts.
[[nodiscard]] std::vector<WindowCommand> commandsOf(const QMainWindow &window);

} // namespace irscope
