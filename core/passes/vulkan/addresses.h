/// Removes pointers for Vulkan. Each becomes two integers, the index of its variable or buffer and a byte
/// offset, from which every access is then rebuilt.
#pragma once

#include "passes/remarks.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueHandle.h>

#include <map>

namespace irscope {

/// A byte offset: a constant plus terms `count * unit`, where a count is a signed integer of any width.
struct Offset {
    struct Term {
        llvm::WeakTrackingVH count; ///< May itself be a load that gets rewritten.
        int64_t unit;
    };
    int64_t constant = 0;
    llvm::SmallVector<Term, 2> terms;

    /// Returns the greatest common divisor of the units, or 0 if there are no terms.
    [[nodiscard]] int64_t stride() const;
    /// Builds the offset as an `i32` count of `unit`, which must divide the stride. The rest of the constant
    /// is rounded down.
    llvm::Value *build(llvm::IRBuilder<> &builder, int64_t unit) const;
};

/// Numbers the objects that pointers point into: allocas, global variables, and one fetch for each buffer.
class ObjectTable {
public:
    /// Returns the number of the object. Equal fetches get the same number.
    unsigned numberOf(llvm::Value &root);
    [[nodiscard]] llvm::ArrayRef<llvm::Value *> roots() const { return roots_; }

private:
    std::vector<llvm::Value *> roots_;
    std::map<std::vector<const void *>, unsigned> numbers_;
};

/// A load, store or atomic that is known to touch one object.
struct MemoryAccess {
    llvm::Instruction *instruction;
    unsigned object;
    Offset offset;
};

/// Finds the object and offset of every access, and turns pointer comparisons into integer comparisons. An
/// access that may touch several objects becomes a branch with an access for each. A pointer that cannot be
/// followed is an error. All blocks must be reachable.
void resolveAddresses(llvm::Function &function, ObjectTable &objects, std::vector<MemoryAccess> &accesses,
                      const Remarks &remarks);

/// Retypes each buffer and variable for Vulkan, and rewrites its accesses as indices into that type.
///
/// An object keeps its type if every access lands on one of its members or lanes. Any other becomes an array
/// of integers with the same bytes, from which values are put together. The old pointers stay, unused.
/// `narrowestBits` is the width of the narrowest integer that a buffer may hold.
void rewriteAccesses(const ObjectTable &objects, llvm::ArrayRef<MemoryAccess> accesses,
                     unsigned narrowestBits, const Remarks &remarks);

} // namespace irscope
