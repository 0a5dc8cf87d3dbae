/// What a pass runs on, from what LLVM tells its instrumentation.
#pragma once

#include "model/pass_tree.h"

#include <llvm/ADT/Any.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace irscope {

struct Unit {
    Level level = Level::Module;
    llvm::SmallVector<const llvm::Function *, 2> functions;
    const llvm::BasicBlock *header = nullptr; ///< Of a loop.
};

[[nodiscard]] Unit unitOf(const llvm::Any &any);

/// Without sigil or quotes; its number if it has no name.
[[nodiscard]] std::string nameOf(const llvm::Function &function);
[[nodiscard]] std::string nameOf(const Unit &unit);

} // namespace irscope
