/// The View menu: tabs, size of type, theme, presenting, and the panes and the focus between them.
#pragma once

#include <QList>

class QAction;
class QDockWidget;
class QTabWidget;

namespace irscope {

class Workbench;

/// Once all views and panes are there. `moves` are the actions that go from step to step.
void addViewMenu(Workbench &workbench, QTabWidget &tabs, const QList<QDockWidget *> &panes,
                 const QList<QAction *> &moves);

} // namespace irscope
