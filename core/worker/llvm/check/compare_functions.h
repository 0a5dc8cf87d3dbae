/// Calls two versions of some functions on the same generated inputs, and judges the differences.
#pragma once

#include "protocol/request.h"

namespace irscope {

[[nodiscard]] Result<FunctionChecks> compareFunctions(const CompareRequest &request);

} // namespace irscope
