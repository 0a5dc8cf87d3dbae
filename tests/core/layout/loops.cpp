/// Dominators and loops, against their definitions worked out the slow way.
#include "layout/loops.h"

#include "graphs.h"
#include "layout/dominators.h"

#include <QTest>

#include <algorithm>
#include <set>

using namespace irscope;
using namespace irscope::test;

namespace {

using Nodes = std::set<int>;

/// What can be reached from `nodes`, those included, along the edges that `allowed` accepts.
Nodes flood(const Graph &graph, Nodes nodes, bool forwards, const std::function<bool(int, int)> &allowed) {
    for (std::vector<int> pending(nodes.begin(), nodes.end()); !pending.empty();) {
        const int node = pending.back();
        pending.pop_back();
        for (const auto &[from, to, label] : graph.edges)
            if ((forwards ? from : to) == node && allowed(from, to) &&
                nodes.insert(forwards ? to : from).second)
                pending.push_back(forwards ? to : from);
    }
    return nodes;
}

Nodes reachableWithout(const Graph &graph, int removed) {
    return removed == 0 ? Nodes{} : flood(graph, {0}, true, [&](int, int to) { return to != removed; });
}

std::string dominatorFault(const Graph &graph, Random &) {
    const Nodes reachable = reachableWithout(graph, -1);
    std::vector<Nodes> expected(graph.nodes.size());
    for (const int above : reachable) {
        const Nodes rest = reachableWithout(graph, above);
        for (const int node : reachable)
            if (node != above && !rest.contains(node))
                expected[node].insert(above);
    }
    const std::vector<int> dominators = immediateDominators(graph);
    for (int node = 0; node < std::ssize(graph.nodes); ++node) {
        Nodes found;
        for (int above = dominators[node]; above >= 0; above = dominators[above])
            found.insert(above);
        if (found != expected[node])
            return "wrong dominators of " + std::to_string(node);
    }
    return {};
}

std::string naturalLoopFault(const Graph &graph, Random &) {
    const Nodes reachable = reachableWithout(graph, -1);
    std::set<std::pair<int, Nodes>> expected;
    for (const int header : reachable) {
        const Nodes undominated = reachableWithout(graph, header);
        Nodes latches;
        for (const Graph::Edge &edge : graph.edges)
            if (edge.to == header && reachable.contains(edge.from) && !undominated.contains(edge.from))
                latches.insert(edge.from);
        if (!latches.empty())
            expected.emplace(header, flood(graph, latches, false, [&](int from, int to) {
                                 return to != header && reachable.contains(from);
                             }));
    }
    std::set<std::pair<int, Nodes>> found;
    for (const CfgLoop &loop : findLoops(graph).loops)
        if (!loop.irreducible)
            found.emplace(loop.header, Nodes(loop.nodes.begin(), loop.nodes.end()));
    return found == expected ? "" : "wrong natural loops";
}

std::string forestFault(const Graph &graph, Random &) {
    const LoopForest forest = findLoops(graph);
    std::vector<int> innermost(graph.nodes.size(), -1);
    std::set<std::pair<int, int>> backEdges;
    for (int at = 0; at < std::ssize(forest.loops); ++at) {
        const CfgLoop &loop = forest.loops[at];
        const Nodes nodes(loop.nodes.begin(), loop.nodes.end());
        const auto inside = [&](int from, int to) { return nodes.contains(from) && nodes.contains(to); };
        if (flood(graph, {loop.header}, true, inside) != nodes ||
            flood(graph, {loop.header}, false, inside) != nodes)
            return "a loop is not strongly connected";
        if (loop.depth != (loop.parent < 0 ? 1 : forest.loops[loop.parent].depth + 1))
            return "wrong depth";
        for (const int node : nodes) {
            if (std::exchange(innermost[node], at) != loop.parent)
                return "loops do not nest";
            backEdges.emplace(node, loop.header);
        }
    }
    if (innermost != forest.innermost)
        return "wrong innermost loops";
    const auto forward = [&](int from, int to) { return !backEdges.contains({from, to}); };
    for (const Graph::Edge &edge : graph.edges)
        if (forward(edge.from, edge.to) && flood(graph, {edge.to}, true, forward).contains(edge.from))
            return "a cycle is in no loop";
    return {};
}

} // namespace

class Loops : public QObject {
    Q_OBJECT
private slots:
    void dominatorsAreWhatEveryPathPasses() { QVERIFY(holdsForRandomGraphs(dominatorFault)); }
    void naturalLoopsFollowTheirDefinition() { QVERIFY(holdsForRandomGraphs(naturalLoopFault)); }
    void loopsNestAndCoverEveryCycle() { QVERIFY(holdsForRandomGraphs(forestFault)); }

    void theEmptyGraphHasNeither() {
        QVERIFY(immediateDominators({}).empty());
        QVERIFY(findLoops({}).loops.empty());
    }

    void aCycleWithTwoEntriesIsIrreducibleEvenRoundANaturalLoop() {
        const LoopForest forest = findLoops(graphOf(3, {{0, 1}, {0, 2}, {1, 2}, {2, 1}, {1, 1}}));
        QCOMPARE(forest.loops.size(), 2U);
        QVERIFY(forest.loops[0].irreducible);
        QCOMPARE(forest.loops[0].nodes, (std::vector{1, 2}));
        QVERIFY(!forest.loops[1].irreducible);
        QCOMPARE(forest.innermost, (std::vector{-1, 1, 0}));
    }

    void deadCodeNeitherMakesNorSpoilsANaturalLoop() {
        const LoopForest forest = findLoops(graphOf(4, {{0, 1}, {1, 2}, {2, 1}, {3, 3}, {3, 2}}));
        QCOMPARE(forest.loops.size(), 2U);
        QVERIFY(!forest.loops[forest.innermost[2]].irreducible);
        QVERIFY(forest.loops[forest.innermost[3]].irreducible);
    }
};

QTEST_APPLESS_MAIN(Loops)
#include "loops.moc"
