/// The View menu: tabs, font size, theme, presentation mode, panes, and moving the focus between panes.
#pragma once

#include <QList>

class QAction;
class QTabWidget;
class QWidget;

namespace irscope {

class Workbench;

/// Fills the menu. Call it after all views and panes are added. `moves` are the step navigation actions.
void addViewMenu(Workbench &workbench, QTabWidget &tabs, QWidget &timeline, const QList<QAction *> &moves);

/// Adds presentation mode to the window. `moves` become buttons in the menu bar.
void addPresentation(Workbench &workbench, QWidget &timeline, const QList<QAction *> &moves);

} // namespace irscope
