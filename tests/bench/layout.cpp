/// Times the layout on SQLite's interpreter, and compares its pictures of stb_image with `dot`'s.
#include "layout/layered.h"
#include "layout_dot.h"
#include "layout_inputs.h"
#include "layout_measures.h"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <limits>

using namespace irscope;
using namespace irscope::workbench;

namespace {

constexpr double targetMilliseconds = 50;
constexpr double targetGrowth = 15;
/// Smaller graphs look the same in any layout, and larger ones take `dot` too long.
constexpr size_t fewestBlocks = 8;
constexpr size_t mostBlocks = 150;

double processorMilliseconds() {
    return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// The graphs take turns, so that a busy moment on the machine slows all of them alike.
std::vector<double> bestMilliseconds(const std::vector<Graph> &graphs) {
    std::vector best(graphs.size(), std::numeric_limits<double>::infinity());
    for (int round = 0; round < 15; ++round) {
        for (size_t at = 0; at < graphs.size(); ++at) {
            const double start = processorMilliseconds();
            const Geometry geometry = layOut(graphs[at]);
            best[at] = std::min(best[at], processorMilliseconds() - start);
        }
    }
    return best;
}

/// Ten copies, each entered from the last block of the one before, or all from one new entry.
Graph tenfold(const Graph &graph, bool inSequence) {
    Graph result{.nodes = {graph.nodes.front()}};
    const std::vector<Rect> boxes = layOut(graph).nodes;
    const int lowest = static_cast<int>(std::ranges::max_element(boxes, {}, &Rect::y) - boxes.begin());
    int from = 0;
    for (int copy = 0; copy < 10; ++copy) {
        const int first = static_cast<int>(result.nodes.size());
        result.nodes.insert(result.nodes.end(), graph.nodes.begin(), graph.nodes.end());
        result.edges.push_back({.from = from, .to = first});
        for (const Graph::Edge &edge : graph.edges)
            result.edges.push_back({first + edge.from, first + edge.to, edge.label});
        if (inSequence)
            from = first + lowest;
    }
    return result;
}

bool reportSpeed(const Graph &graph) {
    const std::vector graphs{graph, tenfold(graph, true), tenfold(graph, false)};
    const std::vector<double> times = bestMilliseconds(graphs);
    const double once = times[0];
    bool met = once <= targetMilliseconds;
    std::printf("%-28s %8s %8s %8s\n", "Processor time, best of 15", "blocks", "edges", "ms");
    std::printf("%-28s %8zu %8zu %8.1f  at most %.0f ms: %s\n", "sqlite3VdbeExec", graph.nodes.size(),
                graph.edges.size(), once, targetMilliseconds, met ? "met" : "MISSED");
    for (const auto &[at, name] : {std::pair(1, "ten in sequence"), std::pair(2, "ten side by side")}) {
        const Graph &large = graphs[at];
        const double time = times[at];
        const bool scales = time <= targetGrowth * once;
        std::printf("%-28s %8zu %8zu %8.1f  %.1f times as long, at most %.0f: %s\n", name, large.nodes.size(),
                    large.edges.size(), time, time / once, targetGrowth, scales ? "met" : "MISSED");
        met = met && scales;
    }
    return met;
}

struct Steps {
    long count = 0;
    long withSwaps = 0;
    long blocks = 0;
    double distance = 0;
};

struct Totals {
    long pictures = 0;
    Crossings crossings;
    double area = 0;
    double milliseconds = 0;
    Steps sameGraph;
    Steps changedGraph;
};

bool haveSameGraph(const Snapshot &one, const Snapshot &other) {
    const auto edges = [](const Snapshot &snapshot) {
        std::vector<std::pair<int, int>> result;
        result.reserve(snapshot.graph.edges.size());
        for (const Graph::Edge &edge : snapshot.graph.edges)
            result.emplace_back(snapshot.blockIds[edge.from], snapshot.blockIds[edge.to]);
        return result;
    };
    return one.blockIds == other.blockIds && edges(one) == edges(other);
}

Totals survey(const std::vector<std::vector<Snapshot>> &functions, Geometry (*layout)(const Graph &)) {
    Totals totals;
    for (const std::vector<Snapshot> &snapshots : functions) {
        const Snapshot *before = nullptr;
        Geometry from;
        for (const Snapshot &after : snapshots) {
            if (after.graph.nodes.size() < fewestBlocks || after.graph.nodes.size() > mostBlocks) {
                before = nullptr;
                continue;
            }
            const double start = processorMilliseconds();
            Geometry to = layout(after.graph);
            totals.milliseconds += processorMilliseconds() - start;
            const Crossings crossings = countCrossings(to);
            ++totals.pictures;
            totals.crossings.points += crossings.points;
            totals.crossings.pairs += crossings.pairs;
            totals.area += to.size.width * to.size.height;
            if (before) {
                const Movement movement = measureMovement(*before, from, after, to);
                Steps &steps = haveSameGraph(*before, after) ? totals.sameGraph : totals.changedGraph;
                ++steps.count;
                steps.withSwaps += movement.swaps > 0 ? 1 : 0;
                steps.blocks += movement.blocks;
                steps.distance += movement.distance;
            }
            before = &after;
            from = std::move(to);
        }
    }
    return totals;
}

void reportPictures(const Totals &ours, const Totals &dots) {
    const auto row = [](const char *title, double one, double other) {
        std::printf("  %-42s %9.2f %9.2f\n", title, one, other);
    };
    const double pictures = ours.pictures;
    std::printf("\ndefault<O2>, functions of %zu to %zu blocks\n%-44s %9s %9s\n", fewestBlocks, mostBlocks,
                "", "irscope", "dot");
    std::printf("Mean of %ld pictures\n", ours.pictures);
    row("crossing points", ours.crossings.points / pictures, dots.crossings.points / pictures);
    row("crossings, each edge of a trunk counted", ours.crossings.pairs / pictures,
        dots.crossings.pairs / pictures);
    row("area, megapixels", ours.area / pictures / 1e6, dots.area / pictures / 1e6);
    row("time, ms", ours.milliseconds / pictures, dots.milliseconds / pictures);
    const auto steps = [&](const char *what, const Steps &one, const Steps &other) {
        std::printf("%ld steps that change %s\n", one.count, what);
        row("displacement of a block, px", one.distance / one.blocks, other.distance / other.blocks);
        row("steps in which blocks pass each other, %", 100.0 * one.withSwaps / one.count,
            100.0 * other.withSwaps / other.count);
    };
    steps("only sizes", ours.sameGraph, dots.sameGraph);
    steps("the graph or the block order", ours.changedGraph, dots.changedGraph);
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 3) {
        std::fputs("usage: bench_layout SQLITE.ll STB_IMAGE.ll\n", stderr);
        return 2;
    }
    const std::optional<Graph> interpreter = readFunction(argv[1], "sqlite3VdbeExec");
    if (!interpreter)
        return 2;
    const bool met = reportSpeed(*interpreter);

    const auto functions = recordSteps(argv[2]);
    const Totals ours = survey(functions, layOut);
    if (ours.pictures == 0) {
        std::fprintf(stderr, "%s has no function to compare\n", argv[2]);
        return 2;
    }
    reportPictures(ours, survey(functions, layOutWithDot));
    return met ? 0 : 1;
}
