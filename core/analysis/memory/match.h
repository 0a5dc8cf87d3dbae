/// Which buffer of one state of a function is which of another.
#pragma once

#include "analysis/memory/function_memory.h"

#include <string>
#include <vector>

namespace irscope {

/// A promoted alloca has become plain values, and a split one smaller allocas.
enum class BufferChangeKind : std::uint8_t { Same, Changed, Added, Removed, Promoted, Split };

struct BufferMatch {
    int before = -1; ///< Indices into the two states' facts; -1 where it does not exist.
    int after = -1;
    BufferChangeKind changeKind =
        BufferChangeKind::Same; ///< Never Changed: the match does not look at what differs.
    StepIndex step{}; ///< That made, removed or last moved or resized it; the input if none is known.
    /// The names of the pieces of a split one, or of the one that an added one is a piece of.
    std::vector<std::string> relatedNames;
};

/// Within a trace it follows each buffer from step to step, so one that a pass rewrites stays one buffer.
/// Between traces it goes by name, size and order. Those after come first, in their order.
[[nodiscard]] std::vector<BufferMatch> matchBuffers(const FunctionAt &before, const FunctionAt &after);

} // namespace irscope
