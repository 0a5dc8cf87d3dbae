/// Replaces pointers with numbers: which variable or buffer, and how many bytes into it.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueHandle.h>

#include <map>

namespace irscope {

class Remarks;

/// A number of bytes: a constant, plus signed integers of any width that each count some unit.
struct Offset {
    struct Term {
        llvm::WeakTrackingVH count; ///< May itself be a load that gets rewritten.
        int64_t unit;
    };
    int64_t constant = 0;
    llvm::SmallVector<Term, 2> terms;

    /// What all terms are multiples of; 0 without any.
    [[nodiscard]] int64_t stride() const;
    /// Builds the offset as an `i32` count of `unit`, which must divide the stride. The rest of the constant
    /// is rounded down.
    llvm::Value *build(llvm::IRBuilder<> &builder, int64_t unit) const;
};

/// The things that pointers lead into: stack slots, global variables, and one fetch for each buffer.
class Objects {
public:
    /// The number of the object. Equal fetches get the same.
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

/// Works out every access of the function, and turns comparisons of pointers into comparisons of numbers. An
/// access that may touch several objects becomes a branch with an access for each. Tells whether every
/// pointer could be followed. All blocks must be reachable.
bool resolveAddresses(llvm::Function &function, Objects &objects, std::vector<MemoryAccess> &accesses,
                      const Remarks &remarks);

} // namespace irscope
