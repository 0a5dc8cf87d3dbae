/// What the checker knows about the functions of the C and C++ libraries, and Rust's allocator.
#pragma once

#include "passes/undefined/interface.h"

#include <llvm/IR/InstrTypes.h>

namespace irscope::undefined {

/// A function whose accesses to memory are checked. It has no other effect.
struct LibraryFunction {
    static constexpr int none = -1;

    Library effect{};
    int pointers = 1; ///< How many of the first arguments are its pointers.
    int size = none;  ///< The argument that gives the size, or the most that is read of a string.
    int count = none; ///< An argument that multiplies the size.

    [[nodiscard]] bool allocates() const { return effect >= Library::Allocate && effect < Library::Free; }
};

[[nodiscard]] std::optional<LibraryFunction> libraryFunctionOf(const llvm::Function &declaration);

/// Returns true if LLVM knows a library function with this name and type, so that passes may fold its calls.
[[nodiscard]] bool isKnownToLlvm(const llvm::Function &function);

/// Returns true for a library function that only computes a number from numbers.
[[nodiscard]] bool isArithmetic(const llvm::Function &declaration);
/// Returns true for such a function or an intrinsic whose result need not be correctly rounded.
[[nodiscard]] bool isInexact(const llvm::Function &declaration);

/// Gives declarations the attributes that the pass `inferattrs` would, so that all versions of a module
/// agree.
void inferLibraryAttributes(llvm::Module &module);

/// What a call of printf or one of its relatives with a constant format expects.
struct FormatCheck {
    bool fits = true;
    llvm::SmallVector<unsigned> strings; ///< The arguments that are read up to their null character.
};

[[nodiscard]] FormatCheck checkFormat(const llvm::CallBase &call);

} // namespace irscope::undefined
