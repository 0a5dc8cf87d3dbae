/// Adds the passes of a CPU's code generator to a pipeline, as the nodes of its Generate stage.
#pragma once

#include "protocol/request.h"

#include <optional>

namespace irscope {

/// Returns true if a run for the chosen target continues to machine code.
[[nodiscard]] bool wantsMachineCode(const Settings &settings);

/// Adds the stage, unless it is already there for these settings. If it was built for other settings, the
/// passes common to both stay enabled or disabled, and keep their skips.
[[nodiscard]] std::optional<Failure> openMachineStage(Settings &settings);

/// Returns the node of `stage` for each name, or null. The n-th occurrence of a name gets the n-th such node.
[[nodiscard]] std::vector<const PassNode *> nodesNamed(const std::vector<std::string> &names,
                                                       const std::vector<PassNode> &stage);

} // namespace irscope
