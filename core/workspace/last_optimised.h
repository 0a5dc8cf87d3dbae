/// Finds where code generation starts in a trace. The whole run is shown up to there.
#pragma once

#include "model/trace.h"

namespace irscope {

struct Baseline;
struct Settings;

/// Returns the last step from `first` to `last` that comes before the pipeline's code generation.
[[nodiscard]] StepIndex lastOptimisedStep(const Trace &trace, const Pipeline &pipeline, StepIndex first,
                                          StepIndex last);

// A run with `settings` is compared with the baseline by its optimised IR if both optimise source, and then
// generate machine code in the same way. Otherwise they are compared by what they end with.

/// Returns the step of the baseline that holds its result.
[[nodiscard]] StepIndex resultOfBaseline(const Baseline &baseline, const Settings &settings);

/// Returns the step of `trace`, up to `last`, that holds its result.
[[nodiscard]] StepIndex resultOfRun(const Baseline &baseline, const Settings &settings, const Trace &trace,
                                    StepIndex last);

} // namespace irscope
