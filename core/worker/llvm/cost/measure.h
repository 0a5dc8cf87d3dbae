/// Adds to a code generator's costs what comes from its assembly: bytes, and estimates of cycles.
#pragma once

#include "protocol/request.h"

namespace irscope {

[[nodiscard]] Result<Costs> measure(MeasureRequest request);

/// Sets the bytes of the functions to the sizes of their symbols in an object file.
[[nodiscard]] std::optional<Failure> readBytes(const std::string &bytes, Costs &costs);

} // namespace irscope
