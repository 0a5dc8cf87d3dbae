/// The data of the memory chart: a function's buffers before and after, on one shared axis of blocks.
#pragma once

#include "analysis/cfg/cfg_diff.h"
#include "analysis/memory/match.h"

#include <optional>

namespace irscope {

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
