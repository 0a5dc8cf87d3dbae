/// Graphs for the layout's tests: written out, or made at random from a seed.
#pragma once

#include "model/geometry.h"

#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace irscope::test {

using Random = std::mt19937;

/// From 0 to `count` - 1, the same with every standard library.
int below(Random &random, int count);

/// Equal blocks, and no labels.
Graph graphOf(int nodes, const std::vector<std::pair<int, int>> &edges);

/// Edges between any nodes, so that irreducible loops, dead code, self loops and parallel edges are common.
Graph tangledGraph(Random &random, int size);

/// Nested branches, switches and loops. With `jumps` also breaks, continues and early returns.
Graph structuredGraph(Random &random, int size, bool jumps);

/// Gives blocks and labels new sizes, from tiny to huge.
void resize(Graph &graph, Random &random);

/// Checks a property on random graphs of all the kinds above. It gives an empty string, or what is wrong.
bool holdsForRandomGraphs(const std::function<std::string(const Graph &, Random &)> &property);

} // namespace irscope::test
