/// Reads the module between the passes of the linked optimiser, which has no interface for that.
///
/// A new optimiser on each step's output does not always give spirv-opt's result, and --print-all changes how
/// debug information is numbered. So the linker's --wrap sends two of the library's internal calls here.
#pragma once

#include "worker/spirv/tools/tools.h"

namespace irscope::spirv {

/// Calls `run`, which must run one optimiser, and tells the observer of each of its passes. The module is
/// what the optimiser would write if that pass were its last. A shared SPIRV-Tools does not call the hooks,
/// and then the observer is never called.
void observePasses(const std::function<void()> &run, const PassObserver &observer);

} // namespace irscope::spirv
