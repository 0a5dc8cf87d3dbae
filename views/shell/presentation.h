/// Presentation mode: while the appearance is presenting, the views have the window to themselves.
#pragma once

#include <QList>

class QAction;

namespace irscope {

class Workbench;

/// `moves` are the actions that go from step to step, which stay at hand beside the menus.
void addPresentation(Workbench &workbench, const QList<QAction *> &moves);

} // namespace irscope
