/// Recognises the file formats that users may try to open and that irscope does not read.
#pragma once

#include "protocol/request.h"

#include <optional>

namespace irscope {

/// Returns a failure that names the input's format and says what to open instead. Returns nothing if the
/// input may be in a format that irscope reads, even if it is broken: the parser then reports the place.
[[nodiscard]] std::optional<Failure> checkInputFormat(const Input &input);

} // namespace irscope
