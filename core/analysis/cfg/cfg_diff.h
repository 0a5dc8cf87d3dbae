/// Builds the control-flow graph (CFG) of a comparison: before, after, or both merged into one graph.
#pragma once

#include "analysis/diff/comparison.h"

namespace irscope {

enum class CfgSide : std::uint8_t { Before, After, Merged };

/// How a block or edge changed. A split block is new but holds old instructions; a merged block was removed
/// but its instructions remain.
enum class ChangeKind : std::uint8_t { Same, Changed, Added, Removed, Split, Merged };

/// Returns true for a block or edge that exists only before the change.
[[nodiscard]] constexpr bool isOld(ChangeKind changeKind) {
    return changeKind == ChangeKind::Removed || changeKind == ChangeKind::Merged;
}

struct CfgLine {
    const Line *line = nullptr; ///< Null if this entry stands for `omitted` lines.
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
    std::vector<ValueId> members; ///< If this node is a collapsed group, the ids of its blocks.
    bool isDivergent = false;     ///< See Version::divergentBlocks.
};

struct CfgEdge {
    int from = 0;
    int to = 0;
    ChangeKind changeKind = ChangeKind::Same;
    Edge::Kind kind = Edge::Kind::Plain;
    std::string label;
    float probability = -1;
};

/// A CFG with its changes marked. Blocks are in the function's order, removed blocks last, and each successor
/// slot has an edge. The lines point into the comparison.
struct CfgDiff {
    std::string name;
    CfgSide side = CfgSide::Merged;
    std::vector<CfgBlock> blocks;
    std::vector<CfgEdge> edges;

    /// Returns the index of the block or collapsed group that has this id, or -1.
    [[nodiscard]] int find(ValueId id) const;
};

[[nodiscard]] CfgDiff cfgOf(const Comparison &comparison, CfgSide side);

/// Returns "same", "changed", "added", "removed", "split" or "merged".
[[nodiscard]] const char *nameOf(ChangeKind changeKind);

/// Returns a probability as a whole percentage. It gives "<1%" and ">99%" rather than round to 0 or 100.
[[nodiscard]] std::string percentOf(float probability);

/// Flags a smallest set of the blocks in `after` that must move to turn the old block order into the new.
[[nodiscard]] std::vector<bool> movedBlocks(const Comparison &comparison);

} // namespace irscope
