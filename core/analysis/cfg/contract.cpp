#include "analysis/cfg/contract.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace irscope {

CfgDiff contract(const CfgDiff &flow, const std::vector<BlockGroup> &groups) {
    std::vector<int> groupOf(flow.blocks.size(), -1);
    for (int group = int(groups.size()); group-- > 0;)
        for (const int block : groups[group].blocks)
            groupOf[block] = group;

    CfgDiff result{.name = flow.name, .side = flow.side};
    std::vector<int> places(flow.blocks.size());
    std::vector<int> placeOfGroup(groups.size(), -1);
    for (std::size_t i = 0; i < flow.blocks.size(); ++i) {
        const CfgBlock &block = flow.blocks[i];
        places[i] = int(result.blocks.size());
        if (groupOf[i] < 0) {
            result.blocks.push_back(block);
            continue;
        }
        const BlockGroup &group = groups[groupOf[i]];
        int &place = placeOfGroup[groupOf[i]];
        if (place < 0) {
            place = places[i];
            result.blocks.push_back({.id = flow.blocks[group.blocks.front()].id, .name = group.name});
        }
        places[i] = place;
        CfgBlock &whole = result.blocks[place];
        if (block.members.empty())
            whole.members.push_back(block.id);
        whole.members.insert(whole.members.end(), block.members.begin(), block.members.end());
        whole.note =
            std::to_string(whole.members.size()) + (whole.members.size() == 1 ? " block" : " blocks");
        if (block.changeKind != ChangeKind::Same)
            whole.changeKind = ChangeKind::Changed;
    }

    std::set<std::tuple<int, int, ChangeKind>> drawn;
    for (CfgEdge edge : flow.edges) {
        const bool leavesGroup = groupOf[edge.from] >= 0;
        const bool entersGroup = groupOf[edge.to] >= 0;
        edge.from = places[edge.from];
        edge.to = places[edge.to];
        if (leavesGroup)
            edge = {edge.from, edge.to, edge.changeKind};
        if (leavesGroup && edge.from == edge.to)
            continue;
        // Of a switch's many cases that end in one group, one edge is enough.
        if (!(leavesGroup || entersGroup) || drawn.emplace(edge.from, edge.to, edge.changeKind).second)
            result.edges.push_back(std::move(edge));
    }
    return result;
}

std::vector<BlockGroup> farFromChanges(const CfgDiff &flow) {
    std::vector<bool> near(flow.blocks.size());
    std::vector<std::vector<int>> neighbours(flow.blocks.size());
    const auto changed = [&](int block) { return flow.blocks[block].changeKind != ChangeKind::Same; };
    for (int block = 0; block < std::ssize(near); ++block)
        near[block] = changed(block);
    for (const CfgEdge &edge : flow.edges) {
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
