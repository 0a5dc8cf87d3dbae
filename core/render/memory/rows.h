/// The order in which a chart's buffers are shown: by placement, with those of one slot together.
#pragma once

#include "analysis/memory/chart.h"

#include <QString>

namespace irscope {

struct MemoryRow {
    enum class Kind : std::uint8_t {
        Section,    ///< Heads the buffers of one placement, or those that are gone.
        SharedSlot, ///< A slot that several buffers share. Their own rows follow it.
        SlotMember,
        Buffer,
    };

    Kind kind = Kind::Buffer;
    QString title;
    QString size;
    QString placement;
    std::vector<int> buffers; ///< One, but all of the slot for a lane and none for a section.

    [[nodiscard]] bool isBuffer() const { return kind >= Kind::SlotMember; }
};

struct MemoryOrder {
    bool onlyChanges = false; ///< A shared slot is shown whole if one of its buffers changed.
    bool largestFirst = false;
};

[[nodiscard]] std::vector<MemoryRow> rowsOf(const MemoryChart &chart, MemoryOrder order = {});

} // namespace irscope
