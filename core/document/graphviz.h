/// A Graphviz layout for callers that can wait for it.
#pragma once

#include "model/geometry.h"
#include "model/result.h"

namespace irscope {

/// Starts a worker and runs an event loop until it answers, so it is not for the window's thread.
[[nodiscard]] Result<Geometry> layOutWithGraphviz(Graph graph);

} // namespace irscope
