/// Matches the buffers of a function before and after a change.
#pragma once

#include "analysis/memory/function_memory.h"

#include <string>
#include <vector>

namespace irscope {

/// Promoted means that an alloca became SSA values; Split means that it became smaller allocas.
enum class BufferChangeKind : std::uint8_t { Same, Changed, Added, Removed, Promoted, Split };

struct BufferMatch {
    int before = -1; ///< Indices into each state's allocations; -1 where the buffer does not exist.
    int after = -1;
    /// Never Changed: matching does not compare the buffers.
    BufferChangeKind changeKind = BufferChangeKind::Same;
    StepIndex step{}; ///< The step that added, removed, or last moved or resized it; Input if unknown.
    /// For a split buffer, the names of its pieces; for an added piece, the name of the original buffer.
    std::vector<std::string> relatedNames;
};

/// Within one trace, follows each buffer step by step, so a rewritten buffer keeps its identity. Across
/// traces, matches by name, size and order. The buffers of `after` come first in the result, in order.
[[nodiscard]] std::vector<BufferMatch> matchBuffers(const FunctionAt &before, const FunctionAt &after);

} // namespace irscope
