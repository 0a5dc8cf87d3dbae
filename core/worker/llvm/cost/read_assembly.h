/// Finds the functions and innermost loops in the assembly of a compiler that irscope cannot attach to.
#pragma once

#include "model/costs.h"

namespace llvm {
class Module;
}

namespace irscope {

/// `optimised` is the module that the assembly was made from. The assembly must have LLVM's comments on
/// blocks. Stack, spills and registers are not known, and are -1.
[[nodiscard]] Costs costsIn(std::string assembly, llvm::Module &optimised);

} // namespace irscope
