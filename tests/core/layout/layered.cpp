/// What the layered layout promises, on random graphs and on the shapes that compilers make.
#include "layout/layered.h"

#include "faults.h"
#include "graphs.h"
#include "layout/dominators.h"

#include <QTest>

#include <algorithm>
#include <numeric>

using namespace irscope;
using namespace irscope::test;

namespace {

using Check = std::function<std::string(const Graph &, const Geometry &)>;

double middle(const Rect &rect) {
    return rect.x + rect.width / 2;
}

/// Whether the first `count` blocks are in the same order from top to bottom, and within each row.
bool sameOrder(const Geometry &one, const Geometry &other, size_t count) {
    const auto relation = [](const Rect &a, const Rect &b) {
        return std::pair(a.y <=> b.y, a.y == b.y && a.x < b.x);
    };
    for (size_t a = 0; a < count; ++a)
        for (size_t b = 0; b < a; ++b)
            if (relation(one.nodes[a], one.nodes[b]) != relation(other.nodes[a], other.nodes[b]))
                return false;
    return true;
}

std::string resizingFault(const Graph &graph, Random &random) {
    Graph resized = graph;
    resize(resized, random);
    return sameOrder(layOut(graph), layOut(resized), graph.nodes.size()) ? "" : "a block moved past another";
}

std::string renumberingFault(const Graph &graph, Random &random) {
    // Any shuffle of the reachable blocks but the entry; the edges follow their sources, as a compiler lists
    // them.
    const std::vector<int> dominators = immediateDominators(graph);
    std::vector<int> number(graph.nodes.size());
    std::iota(number.begin(), number.end(), 0);
    for (int node = 0; node < std::ssize(number); ++node)
        if (const int other = below(random, node + 1); dominators[node] >= 0 && dominators[other] >= 0)
            std::swap(number[node], number[other]);
    std::vector<size_t> edges(graph.edges.size());
    std::iota(edges.begin(), edges.end(), 0);
    std::ranges::sort(edges, {},
                      [&](size_t edge) { return std::pair(number[graph.edges[edge].from], edge); });
    Graph renumbered{.nodes = graph.nodes};
    for (size_t node = 0; node < number.size(); ++node)
        renumbered.nodes[number[node]] = graph.nodes[node];
    for (const size_t edge : edges)
        renumbered.edges.push_back(
            {number[graph.edges[edge].from], number[graph.edges[edge].to], graph.edges[edge].label});

    const Geometry before = layOut(graph);
    const Geometry after = layOut(renumbered);
    for (size_t node = 0; node < number.size(); ++node)
        if (before.nodes[node] != after.nodes[number[node]])
            return "a block moved";
    for (size_t edge = 0; edge < edges.size(); ++edge)
        if (before.edges[edges[edge]] != after.edges[edge])
            return "an edge moved";
    std::vector<Geometry::Region> regions = before.regions;
    for (Geometry::Region &region : regions)
        region.header = number[region.header];
    return regions == after.regions ? "" : "a region moved";
}

/// Appends a structured graph to a node of another, and gives the node that it ends in.
int append(Graph &graph, int at, const Graph &part) {
    const int first = static_cast<int>(graph.nodes.size());
    graph.nodes.insert(graph.nodes.end(), part.nodes.begin(), part.nodes.end());
    graph.edges.push_back({.from = at, .to = first});
    for (const Graph::Edge &edge : part.edges)
        graph.edges.push_back({first + edge.from, first + edge.to, edge.label});
    return first + 1;
}

/// Swaps the code between two stretches for other code. Each stretch must move as one rigid piece.
std::string localityFault(const Graph &, Random &random) {
    const Graph head = structuredGraph(random, 20, true);
    const Graph tail = structuredGraph(random, 20, true);
    const auto withNewMiddle = [&] {
        Graph graph = head;
        append(graph, append(graph, 1, structuredGraph(random, 12, true)), tail);
        return layOut(graph).nodes;
    };
    const std::vector<Rect> before = withNewMiddle();
    const std::vector<Rect> after = withNewMiddle();
    const auto isRigid = [](const auto &one, const auto &other, std::ptrdiff_t count) {
        for (std::ptrdiff_t at = 1; at < count; ++at)
            if (std::abs((one[at].x - one->x) - (other[at].x - other->x)) > 1e-6 ||
                one[at].y - one->y != other[at].y - other->y)
                return false;
        return true;
    };
    if (!isRigid(before.begin(), after.begin(), std::ssize(head.nodes)))
        return "the code above the change was rearranged";
    return isRigid(before.rbegin(), after.rbegin(), std::ssize(tail.nodes))
               ? ""
               : "the code below the change was rearranged";
}

Graph labelled(Graph graph, Size label) {
    for (Graph::Edge &edge : graph.edges)
        edge.label = label;
    return graph;
}

Graph switchOf(int cases, int targets) {
    Graph graph = graphOf(targets + 2, {});
    for (int at = 0; at < cases; ++at)
        graph.edges.push_back({0, 2 + at % targets, {22, 14}});
    for (int at = 0; at < targets; ++at)
        graph.edges.push_back({.from = 2 + at, .to = 1});
    return graph;
}

} // namespace

class Layered : public QObject {
    Q_OBJECT
private slots:
    void randomGraphsHaveNoFault_data() {
        QTest::addColumn<Check>("check");
        QTest::newRow("blocks") << Check{blockFault};
        QTest::newRow("routes") << Check{routeFault};
        QTest::newRow("trunks") << Check{trunkFault};
        QTest::newRow("regions") << Check{regionFault};
        QTest::newRow("labels") << Check{labelFault};
    }
    void randomGraphsHaveNoFault() {
        QFETCH(Check, check);
        QVERIFY(
            holdsForRandomGraphs([&](const Graph &graph, Random &) { return check(graph, layOut(graph)); }));
    }

    void resizingMovesNoBlockPastAnother() { QVERIFY(holdsForRandomGraphs(resizingFault)); }
    void renumberingMovesNothing() { QVERIFY(holdsForRandomGraphs(renumberingFault)); }
    void aLocalChangeStaysLocal() { QVERIFY(holdsForRandomGraphs(localityFault)); }

    void theEntryIsOnTop() {
        QVERIFY(holdsForRandomGraphs([](Graph graph, Random &) {
            std::erase_if(graph.edges, [](const Graph::Edge &edge) { return edge.to == 0; });
            const std::vector<Rect> boxes = layOut(graph).nodes;
            return boxes[0].y == std::ranges::min(boxes, {}, &Rect::y).y ? "" : "a block is above the entry";
        }));
    }

    void structuredCodeHasNoCrossings() {
        QVERIFY(holdsForRandomGraphs([](const Graph &, Random &random) {
            return crossingCount(layOut(structuredGraph(random, 40, false))) == 0 ? "" : "edges cross";
        }));
    }

    void awkwardGraphsHaveNoFault_data() {
        QTest::addColumn<Graph>("graph");
        QTest::newRow("empty") << Graph{};
        QTest::newRow("one block") << graphOf(1, {});
        QTest::newRow("self loops") << labelled(graphOf(2, {{0, 0}, {0, 1}, {1, 1}, {1, 1}}), {8, 14});
        QTest::newRow("parallel edges") << labelled(graphOf(2, {{0, 1}, {0, 1}}), {8, 14});
        QTest::newRow("irreducible") << graphOf(4, {{0, 1}, {0, 2}, {1, 2}, {2, 1}, {1, 3}, {2, 3}});
        QTest::newRow("dead code enters a loop")
            << graphOf(5, {{0, 1}, {1, 2}, {2, 1}, {3, 4}, {4, 3}, {4, 2}});
        QTest::newRow("dead code jumps to the entry") << graphOf(2, {{1, 0}});
        QTest::newRow("labels wider than blocks")
            << labelled(graphOf(3, {{0, 1}, {0, 2}, {1, 2}}), {900, 30});
        QTest::newRow("500 cases") << switchOf(500, 500);
        QTest::newRow("500 cases, 3 targets") << switchOf(500, 3);
    }
    void awkwardGraphsHaveNoFault() {
        QFETCH(Graph, graph);
        QCOMPARE(anyFault(graph, layOut(graph)).c_str(), "");
    }

    void aDiamondIsCentred() {
        const std::vector<Rect> boxes = layOut(graphOf(4, {{0, 1}, {0, 2}, {1, 3}, {2, 3}})).nodes;
        QVERIFY(boxes[1].right() < boxes[2].x);
        QCOMPARE(middle(boxes[0]), (middle(boxes[1]) + middle(boxes[2])) / 2);
        QCOMPARE(middle(boxes[3]), middle(boxes[0]));
    }

    void loopsInSequenceDoNotDrift() {
        Graph graph = graphOf(21, {});
        for (int header = 0; header < 20; header += 2)
            graph.edges.insert(graph.edges.end(),
                               {{header, header + 1}, {header, header + 2}, {header + 1, header}});
        const std::vector<Rect> boxes = layOut(graph).nodes;
        for (const Rect &box : boxes)
            QCOMPARE(middle(box), middle(boxes[0]));
    }

    void aReturnFromAnInnerLoopDoesNotShiftWhatFollows() {
        const Graph graph =
            graphOf(7, {{0, 1}, {0, 6}, {1, 2}, {1, 4}, {2, 6}, {2, 3}, {3, 1}, {4, 5}, {5, 0}});
        const std::vector<Rect> boxes = layOut(graph).nodes;
        for (const Rect &box : boxes)
            QCOMPARE(middle(box), middle(boxes[0]));
    }

    void earlyReturnsLeaveTheSpineStraight() {
        Graph graph = graphOf(22, {{20, 21}});
        for (int test = 0; test < 20; test += 2)
            graph.edges.insert(graph.edges.end(), {{test, test + 1}, {test, test + 2}, {test + 1, 21}});
        const Geometry geometry = layOut(graph);
        for (int test = 0; test < 18; test += 2)
            QCOMPARE(middle(geometry.nodes[test]), middle(geometry.nodes[21]));
        QCOMPARE(crossingCount(geometry), 0);
        QVERIFY(geometry.size.width < 4 * graph.nodes[0].width);
    }

    void invertingAnEarlyReturnMovesNothing() {
        Graph graph = graphOf(6, {{0, 1}, {0, 2}, {1, 5}, {2, 3}, {3, 4}, {4, 5}});
        const std::vector<Rect> before = layOut(graph).nodes;
        std::swap(graph.edges[0], graph.edges[1]);
        QVERIFY(layOut(graph).nodes == before);
    }

    void manyExitsOfALoopFormAColumn() {
        Graph graph = graphOf(42, {{20, 0}});
        for (int test = 0; test < 20; ++test)
            graph.edges.insert(graph.edges.end(), {{test, 21 + test}, {test, test + 1}, {21 + test, 41}});
        const Geometry geometry = layOut(graph);
        QCOMPARE(anyFault(graph, geometry).c_str(), "");
        QCOMPARE(crossingCount(geometry), 0);
        QVERIFY(geometry.size.width < 4 * graph.nodes[0].width);
    }

    void aLongChainNeedsNoDeepStack() {
        Graph graph = graphOf(200'000, {{199'999, 1}});
        for (int node = 1; node < std::ssize(graph.nodes); ++node)
            graph.edges.push_back({.from = node - 1, .to = node});
        const Geometry geometry = layOut(graph);
        QVERIFY(std::ranges::is_sorted(geometry.nodes, {}, &Rect::y));
        QCOMPARE(geometry.nodes.back().x, geometry.nodes.front().x);
    }

    void aDeepNestNeedsNoDeepStack() {
        const int depth = 2000;
        Graph graph = graphOf(2 * depth, {});
        for (int node = 1; node < 2 * depth; ++node)
            graph.edges.push_back({.from = node - 1, .to = node});
        for (int header = 0; header < depth; ++header)
            graph.edges.push_back({.from = 2 * depth - 1 - header, .to = header});
        const Geometry geometry = layOut(graph);
        QCOMPARE(geometry.regions.back().depth, depth);
        QVERIFY(
            std::ranges::is_sorted(geometry.regions, {}, [](const auto &region) { return region.bounds.x; }));
    }
};

QTEST_APPLESS_MAIN(Layered)
#include "layered.moc"
