/// Puts the dump of a loop (its preheader, blocks and exits) or of a region into the rest of its function.
#pragma once

#include "worker/log/function_rows.h"

#include <llvm/ADT/ArrayRef.h>

namespace irscope::log {

/// The blocks of a function that a dump takes the place of, in the order in which it would list them.
struct LoopBlocks {
    std::vector<std::size_t> blocks;
    std::vector<std::size_t> inLoop;     ///< Those that are gone if the dump lacks them.
    std::vector<std::size_t> neighbours; ///< The old preheader and exits, whether the dump has them or not.
    std::optional<std::size_t> exit; ///< The block after a region, which its dump names and does not show.
};

/// Finds the loop that is most like the dump. `shown` is what the last dump of a loop had, and `continues`
/// says that this one is likely to be of the same. The region is empty for a loop that is new.
[[nodiscard]] LoopBlocks findRegion(const FunctionRows &function, const FunctionRows &loop,
                                    llvm::ArrayRef<ValueId> shown, bool continues);

/// Whether a region's dump is of the top-level region, which has all reachable blocks of the function.
[[nodiscard]] bool isTopLevel(const FunctionRows &dumped);

/// Finds the blocks with one entry and one exit that are most like the dump of a region pass.
[[nodiscard]] LoopBlocks findSingleExitRegion(const FunctionRows &function, const FunctionRows &dumped);

/// `loop` has lasting ids by now. Blocks that it lacks stay as they were, apart from their edges into it.
void merge(FunctionRows &function, std::vector<RowBlock> loop, const LoopBlocks &region);

} // namespace irscope::log
