#include "pipeline/merge_expansion.h"

#include "pipeline/edit.h"
#include "pipeline/stages.h"

#include <algorithm>
#include <map>

namespace irscope {
namespace {

using Nodes = std::vector<PassNode>;
using Names = std::vector<std::string>;

/// Returns each new name's position among the old names, from 1, by longest common subsequence; 0 if none.
std::vector<std::uint32_t> align(const Names &old, const Names &fresh) {
    std::vector shared(old.size() + 1, std::vector<std::uint16_t>(fresh.size() + 1));
    for (std::size_t i = old.size(); i-- > 0;)
        for (std::size_t j = fresh.size(); j-- > 0;)
            shared[i][j] =
                old[i] == fresh[j] ? shared[i + 1][j + 1] + 1 : std::max(shared[i + 1][j], shared[i][j + 1]);
    std::vector<std::uint32_t> positions(fresh.size());
    for (std::size_t i = 0, j = 0; i < old.size() && j < fresh.size();) {
        if (old[i] == fresh[j])
            positions[j++] = ++i;
        else
            ++(shared[i + 1][j] >= shared[i][j + 1] ? i : j);
    }
    return positions;
}

/// Replaces the Optimise stage with `nodes`, and reuses the ids of the matching old nodes.
void replaceTree(Pipeline &pipeline, Nodes nodes) {
    const Nodes old = passesIn(pipeline, Stage::Optimise, Stage::Optimise);
    Names oldNames;
    Names names;
    std::vector<NodeId> ids;
    forEachNode(old, [&](const PassNode &node) {
        oldNames.push_back(node.name);
        ids.push_back(node.id);
    });
    forEachNode(nodes, [&](const PassNode &node) { names.push_back(node.name); });
    const std::vector<std::uint32_t> positions = align(oldNames, names);
    std::size_t at = 0;
    changeEach(nodes, [&](PassNode &node) {
        const std::uint32_t position = positions[at++];
        node.id = position != 0 ? ids[position - 1] : NodeId{++pipeline.lastId};
        node.splitGroup = node.isContainer() ? node.id : NodeId::None;
    });
    pipeline.passes.erase(pipeline.passes.begin(), pipeline.passes.begin() + std::ssize(old));
    pipeline.passes.insert(pipeline.passes.begin(), nodes.begin(), nodes.end());
}

void patchTree(Pipeline &pipeline, const Pipeline &fresh) {
    const std::vector<std::uint32_t> positions = align(pipeline.expandedNames, fresh.expandedNames);
    std::map<std::uint32_t, NodeId> bySourceIndex;
    std::vector<NodeId> gone;
    changeEach(pipeline.passes, [&](PassNode &node) {
        if (node.sourceIndex == 0 || node.stage != Stage::Optimise)
            return;
        const auto position = std::ranges::find(positions, node.sourceIndex);
        node.sourceIndex = position == positions.end() ? 0 : position - positions.begin() + 1;
        if (node.sourceIndex == 0)
            gone.push_back(node.id);
        else if (!node.moved)
            bySourceIndex[node.sourceIndex] = node.id;
    });
    for (const NodeId id : gone)
        removeNode(pipeline, id);
    forEachNode(fresh.passes, [&](const PassNode &wanted) {
        if (wanted.isContainer() || positions.at(wanted.sourceIndex - 1) != 0)
            return;
        // Insert after the preceding pass, or before the following pass if only that has the same level.
        const auto later = bySourceIndex.upper_bound(wanted.sourceIndex);
        const PassNode *above =
            later == bySourceIndex.begin() ? nullptr : findNode(pipeline, std::prev(later)->second);
        const PassNode *below = later == bySourceIndex.end() ? nullptr : findNode(pipeline, later->second);
        const bool goesBelow =
            below && below->level == wanted.level && (!above || above->level != wanted.level);
        InsertPoint point = goesBelow ? *insertPointBefore(pipeline, below->id)
                            : above   ? *insertPointBefore(pipeline, above->id)
                                      : InsertPoint();
        point.index += !goesBelow && above;
        const NodeId id = bySourceIndex[wanted.sourceIndex] =
            addPass(pipeline, {.name = wanted.name, .level = wanted.level}, point);
        changeEach(pipeline.passes, [&](PassNode &node) {
            if (node.id == id)
                std::tie(node.sourceIndex, node.parameters, node.hiddenOptions) =
                    std::tie(wanted.sourceIndex, wanted.parameters, wanted.hiddenOptions);
        });
    });
}

} // namespace

void mergeExpansion(Pipeline &pipeline, const Pipeline &fresh) {
    if (pipeline.expandedText == fresh.expandedText)
        return;
    if (isUnedited(pipeline))
        replaceTree(pipeline, fresh.passes);
    else
        patchTree(pipeline, fresh);
    pipeline.expandedText = fresh.expandedText;
    pipeline.expandedNames = fresh.expandedNames;
}

} // namespace irscope
