#include "layout/rows.h"

#include "layout/loops.h"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>

namespace irscope::layout {
namespace {

using Pairs = std::vector<std::pair<int, int>>;

/// The loop borders that an edge crosses.
struct Passage {
    int exited = -1;  ///< The outermost loop that it leaves.
    int entered = -1; ///< The outermost loop that it enters.
    int common = -1;  ///< The innermost loop that contains both ends.
};

Passage passage(const Rows &rows, int from, int to) {
    const auto depth = [&](int loop) { return loop < 0 ? 0 : rows.regions[loop].depth; };
    Passage result;
    int source = rows.vertices[from].loop;
    int target = rows.vertices[to].loop;
    while (source != target) {
        if (depth(source) >= depth(target))
            result.exited = std::exchange(source, rows.regions[source].parent);
        else
            result.entered = std::exchange(target, rows.regions[target].parent);
    }
    result.common = source;
    return result;
}

/// Creates one bundle for each set of parallel edges.
void addBundles(Rows &rows, const Graph &graph, const DepthFirstTree &walk, Pairs &edgesOfBundles) {
    const auto sourceOf = [&](int edge) { return walk.number[graph.edges[edge].from]; };
    const AdjacencyLists edgesFrom =
        groupIndices(static_cast<int>(graph.nodes.size()), graph.edges.size(), sourceOf);
    std::vector<int> latestTo(graph.nodes.size(), -1);
    for (int from = 0; from < edgesFrom.count(); ++from) {
        for (const int edge : edgesFrom[from]) {
            const int to = walk.number[graph.edges[edge].to];
            if (latestTo[to] < 0 || rows.bundles[latestTo[to]].from != from) {
                latestTo[to] = static_cast<int>(rows.bundles.size());
                const int common = passage(rows, from, to).common;
                rows.bundles.push_back(
                    {from, to, common >= 0 && rows.regions[common].header == to ? common : -1});
            }
            edgesOfBundles.emplace_back(latestTo[to], edge);
        }
    }
}

/// Assigns rows by longest path over the blocks and loop feet. A foot is level with its loop's lowest block.
void rank(Rows &rows, Pairs constraints, int firstUnreachable) {
    const int blocks = rows.foot(0);
    const int count = rows.foot(static_cast<int>(rows.regions.size()));

    for (const EdgeBundle &bundle : rows.bundles) {
        if (bundle.closes >= 0)
            continue;
        const Passage borders = passage(rows, bundle.from, bundle.to);
        constraints.emplace_back(borders.exited >= 0 ? rows.foot(borders.exited) : bundle.from,
                                 borders.entered >= 0 ? rows.regions[borders.entered].header : bundle.to);
    }
    for (int at = 0; at < count; ++at)
        if (const int loop = at < blocks ? rows.vertices[at].loop : rows.regions[at - blocks].parent;
            loop >= 0)
            constraints.emplace_back(at, rows.foot(loop));

    const AdjacencyLists below(count, constraints);
    std::vector<int> waiting(count);
    for (const auto &[upper, lower] : constraints)
        ++waiting[lower];
    std::vector<int> sorted;
    for (int at = 0; at < count; ++at)
        if (waiting[at] == 0)
            sorted.push_back(at);
    std::vector<int> row(count);
    for (size_t done = 0; done < sorted.size(); ++done) {
        const int upper = sorted[done];
        for (const int lower : below[upper]) {
            row[lower] = std::max(row[lower], row[upper] + (lower < blocks ? 1 : 0));
            if (--waiting[lower] == 0)
                sorted.push_back(lower);
        }
    }

    // Move dead code down to just above its target, so that it needs no long edge.
    for (const int at : std::views::reverse(sorted)) {
        if (at < firstUnreachable || at >= blocks || rows.vertices[at].loop >= 0 || below[at].empty())
            continue;
        row[at] = std::numeric_limits<int>::max();
        for (const int lower : below[at])
            row[at] = std::min(row[at], row[lower] - 1);
    }

    for (int at = 0; at < count; ++at)
        (at < blocks ? rows.vertices[at].row : rows.regions[at - blocks].lastRow) = row[at];
}

/// Routes each bundle that enters loops at a non-header block through a gate in each, so it enters from
/// above.
void addGates(Rows &rows) {
    std::map<std::pair<int, int>, int> gates; // By header and final target.
    const size_t count = rows.bundles.size();
    for (size_t bundle = 0; bundle < count; ++bundle) {
        const int target = rows.bundles[bundle].to;
        const int common = passage(rows, rows.bundles[bundle].from, target).common;
        int next = target;
        for (int loop = rows.vertices[target].loop; loop != common; loop = rows.regions[loop].parent) {
            const int header = rows.regions[loop].header;
            if (header == target)
                continue;
            const auto [gate, isNew] = gates.try_emplace({header, target}, rows.vertices.size());
            if (isNew) {
                rows.vertices.push_back({.row = rows.vertices[header].row, .loop = loop});
                rows.bundles.push_back({.from = gate->second, .to = next});
            }
            next = gate->second;
        }
        rows.bundles[bundle].to = next;
    }
}

void index(Rows &rows) {
    const std::vector<EdgeBundle> &bundles = rows.bundles;
    const int vertices = static_cast<int>(rows.vertices.size());
    rows.outgoing = groupIndices(vertices, bundles.size(), [&](int at) { return bundles[at].from; });
    rows.incoming = groupIndices(vertices, bundles.size(),
                                 [&](int at) { return bundles[at].closes < 0 ? bundles[at].to : -1; });

    const int rowCount = std::ranges::max(rows.vertices, {}, &Vertex::row).row + 1;
    rows.inRow = groupIndices(rowCount, vertices, [&](int vertex) { return rows.vertices[vertex].row; });
    Pairs endingIn;
    for (int region = static_cast<int>(rows.regions.size()) - 1; region >= 0; --region)
        endingIn.emplace_back(rows.regions[region].lastRow, region);
    rows.endingIn = AdjacencyLists(rowCount, endingIn);
}

} // namespace

Rows assignRows(const Graph &graph, const Pairs &stacked) {
    const DepthFirstTree walk(successors(graph));
    const LoopForest forest = findLoops(graph);
    Rows rows;
    for (const int node : walk.preorder)
        rows.vertices.push_back({.node = node, .loop = forest.innermost[node]});
    for (const CfgLoop &loop : forest.loops) {
        const int header = walk.number[loop.header];
        if (rows.vertices[header].heads < 0)
            rows.vertices[header].heads = static_cast<int>(rows.regions.size());
        rows.regions.push_back({.header = header, .parent = loop.parent, .depth = loop.depth});
    }

    Pairs edgesOfBundles;
    addBundles(rows, graph, walk, edgesOfBundles);
    rank(rows, stacked, walk.last[0] + 1);
    addGates(rows);
    rows.edges = AdjacencyLists(static_cast<int>(rows.bundles.size()), edgesOfBundles);
    index(rows);
    return rows;
}

} // namespace irscope::layout
