/// What a function with buffers keeps in its entry block, and how it frees them on each way out.
///
/// Each heap block has an owner: a variable that holds it while it is live, and null otherwise. So one list
/// of releases serves all failures, another all returns and a third all unwinding, and the code stays linear.
#pragma once

#include "passes/allocations/plan.h"
#include "passes/allocations/runtime.h"

#include <llvm/IR/IRBuilder.h>

#include <vector>

namespace irscope::allocations {

/// Tells the Memory view that the instruction is no buffer of its own.
void markInternal(llvm::Instruction &instruction);

/// Builds before the instruction, at its source location.
void moveTo(llvm::IRBuilder<> &builder, llvm::Instruction &place);

struct Owner {
    llvm::AllocaInst *block = nullptr;
    /// The function that frees the block; or a variable that holds it, if it is known only at run time.
    llvm::Value *deleter = nullptr;
    llvm::AllocaInst *context = nullptr; ///< The first argument of `halide_free`.
};

class Frame {
public:
    /// The fields of a pseudostack slot.
    enum Field : unsigned { Pointer, Size, Taken };

    Frame(const Plan &plan, llvm::Align vectorAlignment, Runtime &runtime);

    /// A register's or a slot's `alloca`.
    [[nodiscard]] llvm::AllocaInst *storageOf(unsigned buffer) const;
    [[nodiscard]] llvm::Align alignmentOf(int slot) const;
    /// That of a heap buffer, or of a pseudostack buffer's slot. A raised buffer that needs none has no
    /// block.
    [[nodiscard]] const Owner &ownerOf(unsigned buffer) const;

    llvm::CallInst *release(llvm::IRBuilder<> &builder, const Owner &owner);
    /// Reports the failure in the builder's block, which `finish` then ends by leaving the function.
    void fail(llvm::IRBuilder<> &builder, llvm::Value *name, Failure failure);
    /// Adds the releases to the ways out. Call it last.
    void finish();

private:
    void addOwner(llvm::IRBuilder<> &builder, const Buffer &buffer, Owner &owner);
    void releaseAll(llvm::IRBuilder<> &builder, const BufferSet &held);
    llvm::BasicBlock *addBlock(llvm::IRBuilder<> &builder, const char *name);
    void finishFailures();
    void finishReturns();
    void finishUnwinding();

    const Plan &plan_;
    llvm::Function &function_;
    llvm::Align vectorAlignment_;
    Runtime &runtime_;
    std::vector<llvm::AllocaInst *> slots_;
    std::vector<llvm::AllocaInst *> registers_;
    std::vector<Owner> slotOwners_;
    std::vector<Owner> bufferOwners_;
    std::vector<std::pair<llvm::CallInst *, llvm::Value *>> failures_; ///< Each report, and its code.
};

} // namespace irscope::allocations
