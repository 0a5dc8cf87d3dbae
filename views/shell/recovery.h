/// Autosave and crash recovery: protects unsaved work when the window closes or the program dies.
#pragma once

namespace irscope {

class Workbench;

/// Makes an interactive window ask before discarding changes, autosave them in the user's data folder, and
/// offer to recover the copies that earlier processes left there.
void enableRecovery(Workbench &workbench);

} // namespace irscope
