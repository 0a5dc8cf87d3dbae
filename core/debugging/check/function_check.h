/// Checks functions by calling them on generated arguments.
#pragma once

#include "debugging/check/states.h"

namespace irscope {

/// `function` is as in CheckOptions.
Task<Result<CheckResult>> checkFunctions(States &states, std::string function);

/// Compares a function before and after one step. An empty name stands for all that the step changes.
Task<Result<CheckResult>> checkFunctionsAt(States &states, StepIndex step, std::string function);

} // namespace irscope
