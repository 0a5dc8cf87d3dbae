/// A comparison as a control-flow graph: before, after, or both merged into one picture.
#pragma once

#include "diff/comparison.h"

namespace irscope {

enum class FlowSide : std::uint8_t { Before, After, Merged };

/// What became of a block or an edge. A split block is new but holds old instructions; a merged one is gone
/// but its instructions are not.
enum class Fate : std::uint8_t { Same, Changed, Added, Removed, Split, Merged };

struct FlowLine {
    const Line *line = nullptr; ///< Null where lines are left out.
    const Line *counterpart = nullptr;
    Mark mark = Mark::Same;
    bool isAfter = true;
    int omitted = 0;
};

struct FlowBlock {
    ValueId id{};
    std::string name;
    Fate fate = Fate::Same;
    std::string note; ///< Such as "split from entry", or SPIR-V's "merge of loop".
    std::vector<FlowLine> lines;
    std::vector<ValueId> members; ///< If it stands for several blocks, those.
};

struct FlowEdge {
    int from = 0;
    int to = 0;
    Fate fate = Fate::Same;
    Edge::Kind kind = Edge::Kind::Plain;
    std::string label;
    float probability = -1;
};

/// Blocks stand in the function's order, removed ones last, with an edge for each successor slot.
/// Its lines point into the comparison.
struct Flow {
    std::string name;
    FlowSide side = FlowSide::Merged;
    std::vector<FlowBlock> blocks;
    std::vector<FlowEdge> edges;

    /// The block that has this id or stands for it; -1 if there is none.
    [[nodiscard]] int find(ValueId id) const;
};

[[nodiscard]] Flow flowOf(const Comparison &comparison, FlowSide side);

/// "same", "changed", "added", "removed", "split" or "merged".
[[nodiscard]] const char *nameOf(Fate fate);

/// For each block after, whether it is one of the fewest that must move to turn the old order into the new.
[[nodiscard]] std::vector<bool> movedBlocks(const Comparison &comparison);

} // namespace irscope
