/// Control-flow graphs from LLVM IR for the layout benchmark, with blocks as large as their text.
#pragma once

#include "model/geometry.h"

#include <optional>
#include <string>
#include <vector>

namespace irscope::workbench {

struct Snapshot {
    Graph graph;
    std::vector<int> blockIds; ///< Per node; a block keeps its id from step to step.
    bool operator==(const Snapshot &) const = default;
};

/// Both say on stderr why they give nothing.
std::optional<Graph> readFunction(const std::string &path, const std::string &name);
/// Per function, its graph at the start and after each step of `default<O2>` that changes the graph or a
/// size.
std::vector<std::vector<Snapshot>> recordSteps(const std::string &path);

} // namespace irscope::workbench
