/// Finds where code generation starts in a trace. The whole run is shown up to there.
#pragma once

#include "model/trace.h"

namespace irscope {

/// Returns the last step from `first` to `last` that comes before the pipeline's code generation.
[[nodiscard]] StepIndex lastOptimisedStep(const Trace &trace, const Pipeline &pipeline, StepIndex first,
                                          StepIndex last);

} // namespace irscope
