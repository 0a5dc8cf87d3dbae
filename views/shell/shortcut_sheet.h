/// A sheet of every key: those of the window's commands, and those that the views handle themselves.
#pragma once

class QMainWindow;

namespace irscope {

/// It stays open beside the window.
void openShortcutSheet(QMainWindow &window);

} // namespace irscope
