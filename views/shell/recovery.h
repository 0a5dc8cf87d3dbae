/// Sees to it that no work is lost, be it by closing the window or by the program's death.
#pragma once

namespace irscope {

class Workbench;

/// For a window with a user at it. It then asks before it drops changes, keeps a copy of them among the
/// user's data, and soon offers the copies that earlier programs left there.
void enableRecovery(Workbench &workbench);

} // namespace irscope
