/// The action that isolates the selected function, and the notice in the menu bar that undoes it.
#pragma once

namespace irscope {

class Workbench;

void addIsolation(Workbench &workbench);

} // namespace irscope
