/// Gives each buffer and variable a type that Vulkan takes, and reaches into it only along that type.
///
/// An object keeps its type if every access lands on one of its members or lanes. Any other becomes an array
/// of 32-bit words with the same bytes, from which values are put together.
#pragma once

#include "passes/vulkan/addresses.h"

namespace irscope {

/// Tells whether all accesses could be rewritten. The old pointers are left behind unused.
bool rewriteAccesses(const Objects &objects, llvm::ArrayRef<MemoryAccess> accesses, const Remarks &remarks);

} // namespace irscope
