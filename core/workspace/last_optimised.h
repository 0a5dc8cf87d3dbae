/// Finds where code generation starts in a trace. The whole run is shown up to there.
#pragma once

#include "model/trace.h"

namespace irscope {

struct Baseline;
struct Settings;

/// Returns the last step from `first` to `last` that comes before the pipeline's code generation.
[[nodiscard]] StepIndex lastOptimisedStep(const Trace &trace, const Pipeline &pipeline, StepIndex first,
                                          StepIndex last);

/// Returns the baseline's last step before code generation, or its last step if it makes no machine code.
[[nodiscard]] StepIndex lastOptimisedStep(const Baseline &baseline);

/// Returns true if a run with these settings is compared with the baseline by its optimised IR, and not by
/// its assembly. That is so if both optimise source, and then generate machine code in the same way.
[[nodiscard]] bool comparesOptimisedIr(const Baseline &baseline, const Settings &settings);

} // namespace irscope
