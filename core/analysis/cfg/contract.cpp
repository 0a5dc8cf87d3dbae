#include "analysis/cfg/contract.h"

#include "base/text.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace irscope {

CfgDiff contract(const CfgDiff &cfg, const std::vector<BlockGroup> &groups) {
    std::vector<int> groupOf(cfg.blocks.size(), -1);
    for (int group = int(groups.size()); group-- > 0;)
        for (const int block : groups[group].blocks)
            groupOf[block] = group;

    CfgDiff result{.name = cfg.name, .side = cfg.side};
    std::vector<int> indices(cfg.blocks.size());
    std::vector<int> indexOfGroup(groups.size(), -1);
    for (std::size_t i = 0; i < cfg.blocks.size(); ++i) {
        const CfgBlock &block = cfg.blocks[i];
        indices[i] = int(result.blocks.size());
        if (groupOf[i] < 0) {
            result.blocks.push_back(block);
            continue;
        }
        const BlockGroup &group = groups[groupOf[i]];
        int &index = indexOfGroup[groupOf[i]];
        if (index < 0) {
            index = indices[i];
            result.blocks.push_back({.id = cfg.blocks[group.blocks.front()].id, .name = group.name});
        }
        indices[i] = index;
        CfgBlock &whole = result.blocks[index];
        if (block.members.empty())
            whole.members.push_back(block.id);
        whole.members.insert(whole.members.end(), block.members.begin(), block.members.end());
        whole.note = counted(whole.members.size(), "block");
        if (block.changeKind != ChangeKind::Same)
            whole.changeKind = ChangeKind::Changed;
    }

    std::set<std::tuple<int, int, ChangeKind>> drawn;
    for (CfgEdge edge : cfg.edges) {
        const bool leavesGroup = groupOf[edge.from] >= 0;
        const bool entersGroup = groupOf[edge.to] >= 0;
        edge.from = indices[edge.from];
        edge.to = indices[edge.to];
        if (leavesGroup)
            edge = {edge.from, edge.to, edge.changeKind};
        if (leavesGroup && edge.from == edge.to)
            continue;
        // Draw only one edge for all the switch cases that lead into one group.
        if (!(leavesGroup || entersGroup) || drawn.emplace(edge.from, edge.to, edge.changeKind).second)
            result.edges.push_back(std::move(edge));
    }
    return result;
}

std::vector<BlockGroup> farFromChanges(const CfgDiff &cfg) {
    std::vector<bool> near(cfg.blocks.size());
    std::vector<std::vector<int>> neighbours(cfg.blocks.size());
    const auto changed = [&](int block) { return cfg.blocks[block].changeKind != ChangeKind::Same; };
    for (int block = 0; block < std::ssize(near); ++block)
        near[block] = changed(block);
    for (const CfgEdge &edge : cfg.edges) {
        neighbours[edge.from].push_back(edge.to);
        neighbours[edge.to].push_back(edge.from);
        if (edge.changeKind != ChangeKind::Same || changed(edge.from) || changed(edge.to))
            near[edge.from] = near[edge.to] = true;
    }
    std::vector<BlockGroup> groups;
    if (std::ranges::count(near, true) == 0)
        return groups;
    for (int first = 0; first < std::ssize(near); ++first) {
        if (near[first])
            continue;
        BlockGroup &group = groups.emplace_back(BlockGroup{"unchanged", {first}});
        near[first] = true;
        for (std::size_t i = 0; i < group.blocks.size(); ++i)
            for (const int neighbour : neighbours[group.blocks[i]])
                if (!near[neighbour]) {
                    near[neighbour] = true;
                    group.blocks.push_back(neighbour);
                }
    }
    return groups;
}

} // namespace irscope
