/// Keeps the window's size, panes, theme and size of code from one start to the next.
#pragma once

class QMainWindow;

namespace irscope {

class Appearance;

/// Gives whether the panes were restored too. With no size to restore, it fits the window to the screen.
[[nodiscard]] bool restoreLayout(QMainWindow &window, Appearance &appearance);

/// Ends a presentation first, since its layout is not the one to come back to.
void saveLayout(const QMainWindow &window, Appearance &appearance, bool withPanes);

/// The panes alone, since hiding and showing them forgets which was in front. Gives whether any are
/// remembered.
[[nodiscard]] bool restorePanes(QMainWindow &window);

} // namespace irscope
