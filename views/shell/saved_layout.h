/// Saves and restores the window's size, panes, theme and code font size with QSettings.
#pragma once

class QMainWindow;

namespace irscope {

class Appearance;

/// Returns true if the panes were restored too. If no size is saved, fits the window to the screen.
[[nodiscard]] bool restoreLayout(QMainWindow &window, Appearance &appearance);

/// Saves the layout. Leaves presentation mode first, since that layout should not be restored.
void saveLayout(const QMainWindow &window, Appearance &appearance, bool withPanes);

/// Restores only the panes, since hiding and showing them loses which tab was in front. Returns false if
/// no pane state is saved.
[[nodiscard]] bool restorePanes(QMainWindow &window);

} // namespace irscope
