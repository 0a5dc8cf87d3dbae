#include "graphs.h"

#include <rapidcheck.h>

namespace irscope::test {
namespace {

struct Program {
    Random &random;
    bool jumps;
    Graph graph;
    std::vector<int> jumpTargets;

    int block() {
        graph.nodes.emplace_back();
        return static_cast<int>(graph.nodes.size()) - 1;
    }

    int link(int from, int to) {
        graph.edges.push_back({.from = from, .to = to});
        return to;
    }

    int branch(int at, int arms, int size) {
        const int join = block();
        for (int arm = 0; arm < arms; ++arm)
            link(below(random, 4) == 0 ? at : statements(link(at, block()), size / arms), join);
        return join;
    }

    int loop(int at, int size) {
        const int header = link(at, block());
        const int exit = block();
        const bool testsFirst = below(random, 2) == 0;
        jumpTargets.insert(jumpTargets.end(), {header, exit});
        const int latch = statements(testsFirst ? link(header, block()) : header, size);
        jumpTargets.resize(jumpTargets.size() - 2);
        link(latch, header);
        return link(testsFirst ? header : latch, exit);
    }

    /// Appends code to a block that has no successors yet, and gives the block that it ends in.
    int statements(int at, int size) {
        while (size > 1) {
            const int part = 1 + below(random, size);
            size -= part + 1;
            const int kind = below(random, jumps ? 6 : 4);
            if (kind < 2) {
                at = branch(at, 2, part);
            } else if (kind == 2) {
                at = branch(at, 3 + below(random, 4), part);
            } else if (kind == 3) {
                at = loop(at, part - 1);
            } else {
                link(at, jumpTargets[below(random, static_cast<int>(jumpTargets.size()))]);
                at = statements(link(at, block()), part - 1);
            }
        }
        return at;
    }
};

std::string describe(const Graph &graph) {
    std::string text = std::to_string(graph.nodes.size()) + " nodes:";
    for (const Graph::Edge &edge : graph.edges)
        text += " {" + std::to_string(edge.from) + ", " + std::to_string(edge.to) + "},";
    return text;
}

} // namespace

int below(Random &random, int count) {
    return static_cast<int>(random() % count);
}

Graph graphOf(int nodes, const std::vector<std::pair<int, int>> &edges) {
    Graph graph{.nodes = std::vector(nodes, Size{200, 60})};
    for (const auto &[from, to] : edges)
        graph.edges.push_back({.from = from, .to = to});
    return graph;
}

Graph tangledGraph(Random &random, int size) {
    Graph graph = graphOf(size, {});
    const int reach = 1 + below(random, size);
    const int backwardsOneIn = 1 + below(random, 8);
    for (int from = 0; from < size; ++from) {
        for (int exits = below(random, 10) == 0 ? below(random, 8) : 1 + below(random, 2); exits > 0;
             --exits) {
            const int to =
                below(random, backwardsOneIn) == 0 ? below(random, size) : from + 1 + below(random, reach);
            if (to < size)
                graph.edges.push_back({.from = from, .to = to});
        }
    }
    resize(graph, random);
    return graph;
}

Graph structuredGraph(Random &random, int size, bool jumps) {
    Program program{.random = random, .jumps = jumps};
    const int entry = program.block();
    const int exit = program.block();
    program.jumpTargets = {exit};
    program.link(program.statements(entry, size), exit);
    resize(program.graph, random);
    return program.graph;
}

void resize(Graph &graph, Random &random) {
    // Equal sizes matter too: they put lanes and ports exactly above each other.
    const int style = below(random, 4);
    for (Size &node : graph.nodes) {
        if (style == 0)
            node = {100, 40};
        else if (style == 1 || below(random, 8) == 0)
            node = {7.2 * (1 + below(random, 12)), 20};
        else
            node = {7.2 * (20 + below(random, 80)), 3.0 + 16 * (2 + below(random, 36))};
    }
    const int labelledInFour = below(random, 5);
    for (Graph::Edge &edge : graph.edges)
        edge.label = below(random, 4) < labelledInFour ? Size{7.2 * (1 + below(random, 10)), 14} : Size{};
}

bool holdsForRandomGraphs(const std::function<std::string(const Graph &, Random &)> &property) {
    return rc::check([&] {
        const int size = *rc::gen::inRange(1, 50);
        Random random(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<unsigned>())));
        for (int round = 0; round < 6; ++round) {
            const Graph graph =
                round < 4 ? tangledGraph(random, size) : structuredGraph(random, size, round == 5);
            if (const std::string fault = property(graph, random); !fault.empty())
                RC_FAIL(fault + " in " + describe(graph));
        }
    });
}

} // namespace irscope::test
