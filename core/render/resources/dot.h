/// Prints a resource graph in Graphviz's DOT language.
#pragma once

#include "analysis/resources/graph.h"

namespace irscope {

[[nodiscard]] std::string dotOf(const ResourceGraph &graph);

} // namespace irscope
