/// Two states of a function's buffers, merged on one axis of blocks.
#pragma once

#include "analysis/cfg/cfg_diff.h"
#include "analysis/memory/match.h"

#include <optional>

namespace irscope {

struct BufferChange {
    /// Their places are on the chart's axis. One that is the same has only `after`.
    std::optional<Buffer> before;
    std::optional<Buffer> after;
    BufferChangeKind changeKind = BufferChangeKind::Same;
    std::string note; ///< Such as "promoted to registers by sroa (step 3)"; empty if it is the same.

    [[nodiscard]] const Buffer &latest() const { return after ? *after : *before; }
};

/// Stands on its own: it does not point into a trace.
struct MemoryChart {
    struct Column {
        ValueId id{};
        std::string name;
        ChangeKind changeKind = ChangeKind::Same; ///< Same, Added or Removed.
        int events = 0;
    };

    std::string function;
    /// The blocks after, in their order, and among them those removed blocks in which a buffer that changed
    /// or went had a beginning or an end.
    std::vector<Column> columns;
    std::vector<std::pair<int, int>> edges; ///< Between the columns that exist after.
    std::vector<BufferChange> buffers;  ///< Those after in the order of the text, then those that are gone.
    std::optional<MemoryTotals> before; ///< None unless two states are compared.
    MemoryTotals after;
    bool sharesIds = true; ///< If not, the ids of what is gone are another trace's.

    [[nodiscard]] bool differs() const;
};

/// With the same place twice it is the one state.
[[nodiscard]] MemoryChart chartOf(const FunctionAt &before, const FunctionAt &after);

/// "same", "changed", "added", "removed", "promoted" or "split".
[[nodiscard]] const char *nameOf(BufferChangeKind changeKind);

} // namespace irscope
