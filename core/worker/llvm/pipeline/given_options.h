/// Asks which options LLVM has been given.
#pragma once

#include <llvm/Support/CommandLine.h>

namespace irscope {

[[nodiscard]] inline bool isOptionGiven(llvm::StringRef name) {
    const llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
    return option && option->getNumOccurrences() > 0;
}

} // namespace irscope
