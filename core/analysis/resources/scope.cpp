#include "analysis/resources/scope.h"

#include <algorithm>
#include <array>
#include <set>

namespace irscope {
namespace {

using NodeKind = ResourceNode::Kind;
using EdgeKind = ResourceEdge::Kind;

constexpr std::size_t readableNodes = 24;
constexpr std::size_t readableEdges = 48;
constexpr int neighboursOfAKind = 12;

int defaultFocus(const ResourceGraph &graph) {
    for (const ResourceEdge &edge : graph.edges)
        if (edge.changeKind != ChangeKind::Same && graph.nodes[edge.from].isFunction())
            return edge.from;
    const auto rank = [](const ResourceNode &node) {
        return node.kind == NodeKind::Entry      ? 0
               : node.kind != NodeKind::Function ? 3
               : node.name == "main"             ? 1
                                                 : 2;
    };
    const auto best = std::ranges::min_element(graph.nodes, {}, rank);
    return best == graph.nodes.end() ? -1 : static_cast<int>(best - graph.nodes.begin());
}

/// Returns the transitive callees, resources and callers of `focus`. Stops once it exceeds `readableNodes`.
std::set<int> closureOf(const ResourceGraph &graph, int focus) {
    std::set<int> kept{focus};
    const auto grow = [&](std::set<int> &nodes, const auto &visit) {
        for (std::size_t size = 0; size != nodes.size() && nodes.size() <= readableNodes;) {
            size = nodes.size();
            for (const ResourceEdge &edge : graph.edges)
                visit(edge);
        }
    };
    grow(kept, [&](const ResourceEdge &edge) {
        if (kept.contains(edge.from))
            kept.insert(edge.to);
    });
    std::set<int> callers{focus};
    grow(callers, [&](const ResourceEdge &edge) {
        if (edge.kind == EdgeKind::Call && callers.contains(edge.to))
            callers.insert(edge.from);
    });
    // Keep the other callers that pass a resource for a parameter: they explain why it is in the graph.
    for (const ResourceEdge &edge : graph.edges)
        if (edge.kind == EdgeKind::Argument && kept.contains(edge.from))
            for (const Site &site : edge.sites)
                callers.insert(graph.findFunction(site.function));
    kept.merge(callers);
    return kept;
}

/// Adds the direct neighbours of `focus` to `kept`. Returns how many were left out.
int addDirectNeighbours(const ResourceGraph &graph, int focus, std::set<int> &kept) {
    std::vector<const ResourceEdge *> edges;
    for (const ResourceEdge &edge : graph.edges)
        if (edge.from == focus || edge.to == focus)
            edges.push_back(&edge);
    std::ranges::sort(edges, {}, [](const ResourceEdge *edge) {
        return std::pair(edge->changeKind == ChangeKind::Same, edge);
    });
    std::array<int, 3> counts{}; // Callers, callees, and what it uses.
    std::set<int> omitted;
    for (const ResourceEdge *edge : edges) {
        const bool isCaller = edge->to == focus;
        const int other = isCaller ? edge->from : edge->to;
        int &count = counts.at(isCaller ? 0 : edge->kind == EdgeKind::Call ? 1 : 2);
        (++count <= neighboursOfAKind ? kept : omitted).insert(other);
    }
    return static_cast<int>(std::ranges::count_if(omitted, [&](int node) { return !kept.contains(node); }));
}

/// Adds the bindings that are declared but never used, since they are part of the module's interface.
void addUnusedBindings(const ResourceGraph &graph, std::set<int> &kept) {
    std::vector<bool> isUsed(graph.nodes.size());
    for (const ResourceEdge &edge : graph.edges)
        isUsed[edge.to] = true;
    for (int i = 0, room = neighboursOfAKind; i < std::ssize(graph.nodes) && room > 0; ++i)
        if (!isUsed[i] && graph.nodes[i].kind == NodeKind::Resource && graph.nodes[i].resource().isBound()) {
            kept.insert(i);
            --room;
        }
}

} // namespace

bool isSmall(const ResourceGraph &graph) {
    return graph.nodes.size() <= readableNodes && graph.edges.size() <= readableEdges;
}

bool isDrawable(const ResourceGraph &graph) {
    return graph.nodes.size() <= 400 && graph.edges.size() <= 800;
}

ResourceGraph neighbourhood(const ResourceGraph &graph, ValueId function) {
    const int selected = graph.findFunction(function);
    const int focus = selected >= 0 ? selected : defaultFocus(graph);
    ResourceGraph subgraph{.conflicts = graph.conflicts};
    if (focus < 0)
        return subgraph;
    std::set<int> kept = closureOf(graph, focus);
    const bool isStar = kept.size() > readableNodes;
    if (isStar) {
        kept = {focus};
        subgraph.omitted = addDirectNeighbours(graph, focus, kept);
        // A parameter says little without what is passed for it.
        for (const ResourceEdge &edge : graph.edges)
            if (edge.kind == EdgeKind::Argument && graph.nodes[edge.from].owner == focus &&
                kept.contains(edge.from) && kept.size() < 2 * readableNodes)
                kept.insert(edge.to);
    }
    addUnusedBindings(graph, kept);

    std::vector<int> newIndices(graph.nodes.size(), -1);
    for (const int node : kept) {
        newIndices[node] = static_cast<int>(subgraph.nodes.size());
        subgraph.nodes.push_back(graph.nodes[node]);
    }
    for (ResourceNode &node : subgraph.nodes)
        node.owner = node.owner < 0 ? -1 : newIndices[node.owner];
    for (const ResourceEdge &edge : graph.edges)
        if (newIndices[edge.from] >= 0 && newIndices[edge.to] >= 0 &&
            (!isStar || edge.from == focus || edge.to == focus || !graph.nodes[edge.from].isFunction())) {
            ResourceEdge &copy = subgraph.edges.emplace_back(edge);
            copy.from = newIndices[edge.from];
            copy.to = newIndices[edge.to];
        }
    subgraph.focus = newIndices[focus];
    return subgraph;
}

} // namespace irscope
