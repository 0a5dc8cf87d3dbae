/// Presentation mode: hides the panes and the toolbar, so that the views fill the window.
#pragma once

#include <QList>

class QAction;

namespace irscope {

class Workbench;

/// Adds the mode to the window. `moves`, the step navigation actions, become buttons in the menu bar.
void addPresentation(Workbench &workbench, const QList<QAction *> &moves);

} // namespace irscope
