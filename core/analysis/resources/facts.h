/// Reads the calls and the uses of globals from the recorded text of an LLVM function.
#pragma once

#include "model/code.h"

namespace irscope {

class Trace;

/// Used for CPU code, for which the worker records no resource facts. Follows an address only through
/// `getelementptr` and into memory intrinsics. Origins may include functions whose address is taken.
[[nodiscard]] ResourceFacts readResourceFacts(const Trace &trace, const Version &function);

} // namespace irscope
