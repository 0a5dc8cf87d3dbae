/// What only LLVM knows of a function's buffers. A version holds it in encoded form.
#pragma once

#include "model/ids.h"

namespace irscope {

struct MemoryFacts {};

} // namespace irscope
