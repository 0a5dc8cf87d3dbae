/// Splits struct and array values into their members, and retypes such globals as arrays of `i32`.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Module.h>

namespace irscope {

/// Rewrites loads, stores, phis, selects and freezes of the chosen aggregate types member by member. Only
/// calls, returns and parameters still hold such a value afterwards.
void splitAggregates(llvm::Function &function, llvm::function_ref<bool(llvm::Type *)> isChosen);

/// Returns true if a type is made only of integers and floating-point numbers.
[[nodiscard]] bool holdsOnlyNumbers(const llvm::Type *type);

/// Makes a variable that takes over the name and the bytes of `old`, as an array of `i32`. Null if the
/// initial value is not made of plain numbers.
llvm::GlobalVariable *copyAsWords(llvm::GlobalVariable &old, unsigned addressSpace);

/// Erases dead instructions, including dead cycles of phis.
void eraseDeadCode(llvm::Function &function);

} // namespace irscope
