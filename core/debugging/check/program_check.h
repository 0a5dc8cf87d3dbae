/// Checks a program by running it on the user's arguments and standard input.
#pragma once

#include "debugging/check/states.h"

namespace irscope {

Task<Result<CheckResult>> checkProgram(States &states, const CheckOptions &options);

} // namespace irscope
