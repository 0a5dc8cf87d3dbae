/// Checks a geometry against what the layout promises. Each check gives the first fault, or an empty string.
#pragma once

#include "model/geometry.h"

#include <string>

namespace irscope::test {

/// Blocks keep their sizes, lie within the picture and do not overlap.
std::string blockFault(const Graph &graph, const Geometry &geometry);
/// Routes join their blocks' borders in straight lines that pass through no block, and only back edges rise.
std::string routeFault(const Graph &graph, const Geometry &geometry);
/// Edges run along each other only if they have a source or a target in common.
std::string trunkFault(const Graph &graph, const Geometry &geometry);
/// Regions hold exactly their loops, nest as those do, and have their exits below them.
std::string regionFault(const Graph &graph, const Geometry &geometry);
/// Labels have their sizes, stand by the start of their edges, and cover no block, label or line.
std::string labelFault(const Graph &graph, const Geometry &geometry);

std::string anyFault(const Graph &graph, const Geometry &geometry);

/// The points at which two edges pass over each other.
int crossingCount(const Geometry &geometry);

} // namespace irscope::test
