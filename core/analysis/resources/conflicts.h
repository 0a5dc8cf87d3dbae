/// Finds the bindings that collide in an entry point, and what the stages of a pipeline disagree about.
#pragma once

#include "analysis/resources/graph.h"

namespace irscope {

struct EntryNode {
    const EntryPoint *entry = nullptr;
    int node = 0;
    std::vector<int> interface; ///< The nodes of `EntryPoint::interface`.
};

/// Returns true if the entry points can be the stages of one graphics or ray-tracing pipeline. Two vertex
/// shaders, or two compute shaders, belong to different pipelines.
[[nodiscard]] bool formPipeline(const std::vector<const EntryPoint *> &entries);

/// Fills in the graph's conflicts, and marks their resources.
void findConflicts(ResourceGraph &graph, const std::vector<EntryNode> &entries);

} // namespace irscope
