/// Adds the passes of a CPU's code generator to a pipeline, as the nodes of its Generate stage.
#pragma once

#include "protocol/request.h"

#include <optional>

namespace irscope {

class BackEnd;

/// Makes the stage list the passes of `backEnd`. `purpose` becomes `Pipeline::loweredFor`.
/// The passes that the stage already has stay enabled or disabled, and keep their skips.
/// Unless the host `canSkip`, all are required. If `backEnd` starts late, `whole` is the same with all its
/// passes.
[[nodiscard]] std::optional<Failure> openMachineStage(Settings &settings, BackEnd &backEnd,
                                                      const std::string &purpose, bool canSkip = true,
                                                      BackEnd *whole = nullptr);

/// Returns the node of `stage` for each of the back end's passes, or null. The n-th occurrence of a name gets
/// the n-th such node.
[[nodiscard]] std::vector<const PassNode *> nodesOf(const BackEnd &backEnd,
                                                    const std::vector<PassNode> &stage);

} // namespace irscope
