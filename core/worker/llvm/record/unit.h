/// The unit that a pass runs on (module, SCC, function or loop), read from a pass instrumentation callback.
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
    const llvm::BasicBlock *header = nullptr; ///< The loop's header, if the unit is a loop.
};

[[nodiscard]] Unit unitOf(const llvm::Any &any);

/// Returns the function's name without "@" or quotes, or its number if it has no name.
[[nodiscard]] std::string nameOf(const llvm::Function &function);
[[nodiscard]] std::string nameOf(const Unit &unit);

} // namespace irscope
