/// Puts a processor's code generator into a pipeline, as the nodes of its Generate stage.
#pragma once

#include "protocol/request.h"

#include <optional>

namespace irscope {

/// Whether the chosen target is one whose run goes on to machine code.
[[nodiscard]] bool wantsMachineCode(const Settings &settings);

/// Does nothing if the stage is there for these settings. If it is there for others, the passes that both
/// have keep their ticks and skips.
[[nodiscard]] std::optional<Failure> openMachineStage(Settings &settings);

/// For each name, the node of `stage` that has it: the n-th for the n-th time it comes. Null if there is
/// none.
[[nodiscard]] std::vector<const PassNode *> nodesNamed(const std::vector<std::string> &names,
                                                       const std::vector<PassNode> &stage);

} // namespace irscope
