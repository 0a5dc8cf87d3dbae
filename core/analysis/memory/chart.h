/// The data of the memory chart: a function's buffers before and after, on one shared axis of blocks.
#pragma once

#include "analysis/cfg/cfg_diff.h"
#include "analysis/memory/function_memory.h"

#include <optional>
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

/// Matches the buffers of a function before and after a change.
/// Within one trace, follows each buffer step by step, so a rewritten buffer keeps its identity. Across
/// traces, matches by name, size and order. The buffers of `after` come first in the result, in order.
[[nodiscard]] std::vector<BufferMatch> matchBuffers(const FunctionAt &before, const FunctionAt &after);

struct BufferChange {
    /// Positions are on the chart's axis. An unchanged buffer has only `after`.
    std::optional<Buffer> before;
    std::optional<Buffer> after;
    BufferChangeKind changeKind = BufferChangeKind::Same;
    std::string note; ///< Such as "promoted to registers by sroa (step 3)"; empty if it is the same.

    [[nodiscard]] const Buffer &latest() const { return after ? *after : *before; }
};

/// Self-contained: holds no pointers into a trace.
struct MemoryChart {
    struct Column {
        ValueId id{};
        std::string name;
        ChangeKind changeKind = ChangeKind::Same; ///< Same, Added or Removed.
        int events = 0;
    };

    std::string function;
    /// The blocks after, in order. A removed block is included if a changed or removed buffer's lifetime
    /// started or ended in it.
    std::vector<Column> columns;
    std::vector<std::pair<int, int>> edges; ///< Between the columns that exist after.
    std::vector<BufferChange> buffers;      ///< Current buffers in text order, then the removed buffers.
    std::optional<MemoryTotals> before;     ///< None unless two states are compared.
    MemoryTotals after;
    bool sharesIds = true; ///< If false, removed buffers and blocks have ids of another trace.

    [[nodiscard]] bool differs() const;
};

/// Builds the chart. If `before` and `after` are equal, it shows that one state with no comparison.
[[nodiscard]] MemoryChart chartOf(const FunctionAt &before, const FunctionAt &after);

/// Returns "same", "changed", "added", "removed", "promoted" or "split".
[[nodiscard]] const char *nameOf(BufferChangeKind changeKind);

} // namespace irscope
