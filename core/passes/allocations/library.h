/// What functions of the C library do, where LLVM's attributes say too little or are wrong.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

namespace irscope::allocations {

/// Returns true if a function that is defined elsewhere may call functions of this module.
[[nodiscard]] bool mayCallBack(const llvm::Function &function, const llvm::TargetLibraryInfo &library);

/// Returns true if the callee never keeps, frees or prints this pointer argument. It may return it.
[[nodiscard]] bool onlyBorrows(const llvm::CallBase &call, unsigned argument);

/// Finds the functions whose `captures` attributes are wrong. LLVM says that `ctermid` does not capture the
/// pointer that it returns, and infers the attributes of its callers from that.
[[nodiscard]] llvm::SmallPtrSet<const llvm::Function *, 4> findWrongCaptures(const llvm::Module &module);

} // namespace irscope::allocations
