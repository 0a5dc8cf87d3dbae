/// Rearranges a reducible control-flow graph into the nested selections and loops that Vulkan requires.
///
/// No block is copied, so a barrier stays one barrier. A graph that is already nested keeps its branches.
/// Where edges leave a construct for several targets, each records its target in a variable and goes to the
/// merge block, which then branches on the variable.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <vector>

namespace irscope::vulkan {

struct StructuredBlock {
    llvm::BasicBlock *block;
    llvm::BasicBlock *merge = nullptr;          ///< Set if the block is the header of a selection or loop.
    llvm::BasicBlock *continueTarget = nullptr; ///< Set if it is the header of a loop.
};

/// Returns the function's blocks in the order in which to emit them, or nothing if the graph is irreducible
/// or has a switch. A handle may no longer dominate its uses.
[[nodiscard]] std::optional<std::vector<StructuredBlock>> structure(llvm::Function &function);

} // namespace irscope::vulkan
