/// Compiles C, C++ and OpenCL C to the IR that clang hands to its optimiser.
#pragma once

#include "protocol/request.h"

namespace irscope {

/// Returns the IR as text. Clang's warnings go to standard error; its errors become the failure's message.
/// The source may include irscope's own headers.
[[nodiscard]] Result<std::string> compile(const Input &input, const Settings &settings);

} // namespace irscope
