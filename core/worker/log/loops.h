/// Merges the dump of a loop (preheader, blocks and exits) or of a region into the rest of its function.
#pragma once

#include "worker/log/function_rows.h"

#include <llvm/ADT/ArrayRef.h>

namespace irscope::log {

/// The indices of the blocks of a function that a dump replaces, in the order in which it would list them.
struct LoopBlocks {
    std::vector<std::size_t> blocks;
    std::vector<std::size_t> inLoop;     ///< The blocks that were deleted if the dump lacks them.
    std::vector<std::size_t> neighbours; ///< The old preheader and exits, whether the dump has them or not.
    std::optional<std::size_t> exit; ///< The block after a region, which its dump names and does not show.
};

/// Finds the loop most similar to the dump; the result is empty for a new loop. `shown` has the blocks of the
/// last loop dump, and `continues` is true if this dump is probably of the same loop.
[[nodiscard]] LoopBlocks findLoop(const FunctionRows &function, const FunctionRows &loop,
                                  llvm::ArrayRef<ValueId> shown, bool continues);

/// Returns true if the dump is of the top-level region, which has all reachable blocks of the function.
[[nodiscard]] bool isTopLevel(const FunctionRows &dumped);

/// Finds the blocks with one entry and one exit that are most like the dump of a region pass.
[[nodiscard]] LoopBlocks findSingleExitRegion(const FunctionRows &function, const FunctionRows &dumped);

/// Merges `loop`, which must have stable ids. Other blocks are kept, and only their edges into it change.
void merge(FunctionRows &function, std::vector<RowBlock> loop, const LoopBlocks &region);

} // namespace irscope::log
