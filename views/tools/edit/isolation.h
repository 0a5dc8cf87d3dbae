/// Adds the action that runs the pipeline on the selected function only, and a menu bar button to undo it.
#pragma once

namespace irscope {

class Workbench;

void addIsolation(Workbench &workbench);

} // namespace irscope
