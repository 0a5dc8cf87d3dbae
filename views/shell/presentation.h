/// Presentation mode: hides the panes, the toolbar and the timeline, so that the views fill the window.
#pragma once

#include <QList>

class QAction;
class QWidget;

namespace irscope {

class Workbench;

/// Adds the mode to the window. `moves`, the step navigation actions, become buttons in the menu bar.
void addPresentation(Workbench &workbench, QWidget &timeline, const QList<QAction *> &moves);

} // namespace irscope
