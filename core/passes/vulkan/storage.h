/// Retypes each buffer and variable for Vulkan, and rewrites its accesses as indices into that type.
///
/// An object keeps its type if every access lands on one of its members or lanes. Any other becomes an array
/// of 32-bit words with the same bytes, from which values are put together.
#pragma once

#include "passes/vulkan/addresses.h"

namespace irscope {

/// Returns true if all accesses could be rewritten. The old pointers are left behind unused.
bool rewriteAccesses(const ObjectTable &objects, llvm::ArrayRef<MemoryAccess> accesses,
                     const Remarks &remarks);

} // namespace irscope
