/// Checks functions by calling them on generated arguments.
#pragma once

#include "debugging/check/states.h"

namespace irscope {

/// `function` is as in CheckOptions.
Task<Result<CheckResult>> checkFunctions(States &states, std::string function);

/// Compares the functions that one step changes with what they were just before. An empty name stands for
/// all.
Task<Result<CheckResult>> checkFunctionsAt(States &states, StepIndex step, std::string function);

} // namespace irscope
