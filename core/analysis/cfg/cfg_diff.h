/// A comparison as a control-flow graph: before, after, or both merged into one picture.
#pragma once

#include "analysis/diff/comparison.h"

namespace irscope {

enum class CfgSide : std::uint8_t { Before, After, Merged };

/// What became of a block or an edge. A split block is new but holds old instructions; a merged one is gone
/// but its instructions are not.
enum class ChangeKind : std::uint8_t { Same, Changed, Added, Removed, Split, Merged };

struct CfgLine {
    const Line *line = nullptr; ///< Null where lines are left out.
    const Line *counterpart = nullptr;
    LineChange mark = LineChange::Same;
    bool isAfter = true;
    int omitted = 0;
};

struct CfgBlock {
    ValueId id{};
    std::string name;
    ChangeKind changeKind = ChangeKind::Same;
    std::string note; ///< Such as "split from entry", or SPIR-V's "merge of loop".
    std::vector<CfgLine> lines;
    std::vector<ValueId> members; ///< If it stands for several blocks, those.
};

struct CfgEdge {
    int from = 0;
    int to = 0;
    ChangeKind changeKind = ChangeKind::Same;
    Edge::Kind kind = Edge::Kind::Plain;
    std::string label;
    float probability = -1;
};

/// Blocks stand in the function's order, removed ones last, with an edge for each successor slot.
/// Its lines point into the comparison.
struct CfgDiff {
    std::string name;
    CfgSide side = CfgSide::Merged;
    std::vector<CfgBlock> blocks;
    std::vector<CfgEdge> edges;

    /// The block that has this id or stands for it; -1 if there is none.
    [[nodiscard]] int find(ValueId id) const;
};

[[nodiscard]] CfgDiff cfgOf(const Comparison &comparison, CfgSide side);

/// "same", "changed", "added", "removed", "split" or "merged".
[[nodiscard]] const char *nameOf(ChangeKind changeKind);

/// For each block after, whether it is one of the fewest that must move to turn the old order into the new.
[[nodiscard]] std::vector<bool> movedBlocks(const Comparison &comparison);

} // namespace irscope
