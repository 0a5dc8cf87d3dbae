/// Collects the window's commands from its menus, toolbars and views, so that no feature has to list its own.
#pragma once

#include <QString>

#include <functional>
#include <vector>

class QDialog;
class QMainWindow;

namespace irscope {

struct WindowCommand {
    QString group; ///< The menu, view or combo box that holds the command, such as "View › Theme".
    QString title;
    QString keys; ///< The keyboard shortcut; empty if there is none.
    bool isEnabled = true;
    bool isChecked = false;
    std::function<void()> run; ///< Does nothing once the action or combo box has been deleted.
};

/// Returns the menu items, the entries of the toolbars' combo boxes, and each view's own actions.
[[nodiscard]] std::vector<WindowCommand> commandsOf(const QMainWindow &window);

/// Opens the command palette and returns without waiting for it to close.
void openCommandPalette(QMainWindow &window);

/// Opens the list of keyboard shortcuts, which is not modal.
QDialog *openShortcutSheet(QMainWindow &window);

} // namespace irscope
