/// Reads the calls and the uses of globals from the recorded text of an LLVM function.
#pragma once

#include "model/code.h"

namespace irscope {

class Trace;

/// For CPU code, whose facts are not recorded. An address is followed through `getelementptr`, and nothing
/// else: not into calls, other than memory intrinsics. Origins may name functions whose address is taken.
[[nodiscard]] ResourceFacts readResourceFacts(const Trace &trace, const Version &function);

} // namespace irscope
