/// Cuts a resource graph down to what can be read at a glance.
#pragma once

#include "analysis/resources/graph.h"

namespace irscope {

/// Whether the whole graph is easy to read on one screen.
[[nodiscard]] bool isSmall(const ResourceGraph &graph);

/// Whether Graphviz lays the whole graph out within seconds.
[[nodiscard]] bool isDrawable(const ResourceGraph &graph);

/// What a function calls and uses at any depth, its callers, and whatever is passed for the parameters among
/// those. If that is too much, its direct neighbours, with those first whose edges have changed.
///
/// If the graph has no such function, it takes the first with an edge that changed, else an entry point, else
/// `main`, else the first.
[[nodiscard]] ResourceGraph neighbourhood(const ResourceGraph &graph, ValueId function);

} // namespace irscope
