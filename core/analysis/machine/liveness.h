/// The live ranges of a machine function's virtual registers, and the register pressure that they add up to.
#pragma once

#include "model/listing.h"

#include <unordered_map>

namespace irscope {

struct Liveness {
    struct Position {
        ValueId instruction{};
        ValueId block{};
        std::string blockName;
    };

    /// The registers that share one register file, such as the general-purpose ones.
    struct Pressure {
        std::string kind;
        std::vector<int> live; ///< For each position, how many are live after its instruction.
    };

    /// A register is live after the instructions from `begin` up to, but not including, `end`. Both are in
    /// one block.
    using Segment = std::pair<std::size_t, std::size_t>;

    std::vector<Position> positions; ///< The instructions, in order.
    std::unordered_map<ValueId, std::vector<Segment>> ranges;
    std::vector<Pressure> pressures;
};

/// A register counts as live as a whole if any part of it is.
[[nodiscard]] Liveness livenessOf(const Listing &listing);

} // namespace irscope
