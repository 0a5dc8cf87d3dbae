#include "layout/outlook.h"

#include "layout/dominators.h"

#include <algorithm>

namespace irscope::layout {
namespace {

std::vector<int> dominatorsUnderOneRoot(const Rows &rows) {
    Graph forward;
    forward.nodes.resize(rows.vertices.size() + 1);
    for (int vertex = 0; vertex < std::ssize(rows.vertices); ++vertex) {
        if (rows.incoming[vertex].empty())
            forward.edges.push_back({.from = 0, .to = vertex + 1});
        for (const int wire : rows.incoming[vertex])
            forward.edges.push_back({.from = rows.wires[wire].from + 1, .to = vertex + 1});
    }
    return immediateDominators(forward);
}

Goals extremes(const Rows &rows, std::vector<int> &goals) {
    std::ranges::sort(goals, {}, [&](int goal) { return std::pair(rows.goalRow(goal), goal); });
    goals.erase(std::ranges::unique(goals).begin(), goals.end());
    if (goals.size() > Goals::limit)
        goals.erase(goals.begin() + Goals::limit / 2, goals.end() - Goals::limit / 2);
    Goals result{.count = static_cast<int>(goals.size())};
    std::ranges::copy(goals, result.goals.begin());
    return result;
}

/// Whether a goal that is reached from a vertex's territory is still open, seen from above that vertex.
bool staysOpen(const Rows &rows, const Outlook &outlook, int vertex, int goal) {
    const Vertex &from = rows.vertices[vertex];
    if (goal >= rows.foot(0))
        return from.row > rows.vertices[rows.frames[goal - rows.foot(0)].header].row;
    const int loop = from.heads >= 0 ? rows.frames[from.heads].parent : from.loop;
    return !outlook.dominates(vertex, goal) || (loop >= 0 && rows.goalRow(goal) > rows.frames[loop].lastRow);
}

int axisEnd(const Rows &rows, const Outlook &outlook, int vertex) {
    const auto wires = rows.outgoing[vertex];
    const auto leadsToBlock = [&](int wire) {
        return startsArm(rows, wire) && rows.vertices[rows.wires[wire].to].node >= 0;
    };
    if (wires.size() != 2 || !std::ranges::all_of(wires, leadsToBlock))
        return -1;
    const int row = rows.vertices[vertex].row;
    const auto [shorter, longer] = std::minmax(outlook.territories[rows.wires[wires[0]].to].lastRow,
                                               outlook.territories[rows.wires[wires[1]].to].lastRow);
    return longer - row <= 2 * (shorter - row) ? shorter : -1;
}

} // namespace

bool startsArm(const Rows &rows, int wire) {
    return rows.wires[wire].closes < 0 && rows.incoming[rows.wires[wire].to].size() == 1 &&
           !rows.exitsLoop(wire);
}

Outlook lookAhead(const Rows &rows) {
    const Lists dominated = childrenOf(dominatorsUnderOneRoot(rows));
    Outlook outlook{.territories = std::vector<Territory>(rows.vertices.size()),
                    .ahead = std::vector<Goals>(rows.wires.size()),
                    .dominance = DepthFirst(dominated)};
    std::vector<int> goals;
    for (int row = rows.inRow.count() - 1; row >= 0; --row) {
        for (const int vertex : rows.inRow[row]) {
            Territory &territory = outlook.territories[vertex];
            territory.lastRow = std::max(territory.lastRow, row);
            goals.clear();
            for (const int wire : rows.outgoing[vertex]) {
                goals.push_back(rows.goal(wire));
                outlook.ahead[wire] = startsArm(rows, wire)
                                          ? outlook.territories[rows.wires[wire].to].frontier
                                          : Goals{{rows.goal(wire)}, 1};
            }
            for (const int child : dominated[vertex + 1]) {
                const Territory &part = outlook.territories[child - 1];
                territory.size += part.size;
                const int exited = rows.outermostAbove(rows.vertices[child - 1].row, vertex);
                int &lastRow = outlook.territories[exited < 0 ? vertex : rows.frames[exited].header].lastRow;
                lastRow = std::max(lastRow, part.lastRow);
                goals.insert(goals.end(), part.frontier.all().begin(), part.frontier.all().end());
            }
            std::erase_if(goals, [&](int goal) { return !staysOpen(rows, outlook, vertex, goal); });
            territory.frontier = extremes(rows, goals);
            territory.axisEnd = axisEnd(rows, outlook, vertex);
        }
    }
    return outlook;
}

} // namespace irscope::layout
