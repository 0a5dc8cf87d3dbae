/// Adds to a code generator's costs what comes from its assembly: bytes, and estimates of cycles.
#pragma once

#include "protocol/request.h"

namespace irscope {

[[nodiscard]] Result<Costs> measure(MeasureRequest request);

} // namespace irscope
