/// The unit that a pass runs on (module, SCC, function or loop), and how far around it a change can reach.
#pragma once

#include "model/pass_tree.h"

#include <llvm/ADT/Any.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class BasicBlock;
class Function;
class Module;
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

/// How much of the module the recorder has to check after a step. Each scope includes those before it.
enum class Scope : std::uint8_t {
    Loop,     ///< The loop and the blocks next to it; `IdleUnit` if they differ, or if the function is small.
    IdleUnit, ///< The unit's functions and the globals that they name.
    Unit,     ///< Also which value has which name, library functions and named metadata.
    CallGraph, ///< Also the callers, and the functions whose entry counts have changed.
    Globals,   ///< Also the linkage, attributes and alignment of every global.
    Module,
};

/// Returns the scope to check after a pass of LLVM or irscope. A plugin's pass can change anything.
[[nodiscard]] Scope scopeAfter(llvm::StringRef pass, Level level, bool claimsChange,
                               const llvm::Module &module);

} // namespace irscope
