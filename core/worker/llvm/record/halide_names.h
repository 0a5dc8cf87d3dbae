/// Finds the names of the buffers in Halide's IR, whose calls of `halide_malloc` have none.
#pragma once

#include <llvm/IR/InstrTypes.h>

namespace irscope {

/// Returns the name of the Halide function whose values the buffer holds; empty if the IR does not tell.
[[nodiscard]] llvm::StringRef halideNameOf(const llvm::CallBase &allocation);

} // namespace irscope
