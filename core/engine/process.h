/// Limits on the worker process itself.
#pragma once

#include <cstdint>

namespace irscope {

/// Makes the worker, and any compiler that it starts, die with the program that started it.
void tieToParent();

/// Past this many bytes allocation fails, which LLVM reports, instead of the machine starting to swap.
void limitMemory(std::uint64_t bytes);

} // namespace irscope
