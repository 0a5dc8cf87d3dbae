/// Builds the rows of a memory chart: buffers are grouped by placement, and then by shared slot.
#pragma once

#include "analysis/memory/chart.h"

#include <QString>

namespace irscope {

struct MemoryRow {
    enum class Kind : std::uint8_t {
        Section,    ///< The heading for the buffers of one placement, or for removed buffers.
        SharedSlot, ///< A slot that several buffers share. Their own rows follow it.
        SlotMember,
        Buffer,
    };

    Kind kind = Kind::Buffer;
    QString title;
    QString size;
    QString placement;
    std::vector<int> buffers; ///< Buffer indices: several for a SharedSlot, none for a Section, else one.

    [[nodiscard]] bool isBuffer() const { return kind >= Kind::SlotMember; }
};

struct MemoryOrder {
    bool onlyChanges = false; ///< A shared slot is shown whole if one of its buffers changed.
    bool largestFirst = false;
};

[[nodiscard]] std::vector<MemoryRow> rowsOf(const MemoryChart &chart, MemoryOrder order = {});

} // namespace irscope
