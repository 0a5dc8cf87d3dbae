/// Selects a readable subgraph of a large resource graph.
#pragma once

#include "analysis/resources/graph.h"

namespace irscope {

/// Returns true if the whole graph is easy to read on one screen.
[[nodiscard]] bool isSmall(const ResourceGraph &graph);

/// Returns true if Graphviz can lay out the whole graph within seconds.
[[nodiscard]] bool isDrawable(const ResourceGraph &graph);

/// Returns the subgraph around a function: its transitive callees and resources, its callers, and what is
/// passed for their parameters. If that is too large, returns its direct neighbours, changed edges first.
///
/// If the graph has no such function, the focus is the first function with a changed edge, else an entry
/// point, else `main`, else the first function.
[[nodiscard]] ResourceGraph neighbourhood(const ResourceGraph &graph, ValueId function);

} // namespace irscope
