/// Builds a function's stack slots in its entry block, and the code that frees its buffers at each exit.
///
/// Each heap block has an owner: a variable that holds it while it is live, and null otherwise. So one list
/// of releases serves all failures, another all returns and a third all unwinding, and the code stays linear.
#pragma once

#include "passes/allocations/plan.h"
#include "passes/allocations/runtime.h"

#include <llvm/IR/IRBuilder.h>

#include <vector>

namespace irscope::allocations {

/// Tags the instruction as bookkeeping, so that the Memory view does not show it as a buffer.
void markInternal(llvm::Instruction &instruction);

/// Makes the builder insert before the instruction, with the instruction's debug location.
void insertAt(llvm::IRBuilder<> &builder, llvm::Instruction &where);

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

    /// Returns the `alloca` of a register buffer, or of the buffer's slot.
    [[nodiscard]] llvm::AllocaInst *storageOf(unsigned buffer) const;
    [[nodiscard]] llvm::Align alignmentOf(int slot) const;
    /// Returns the owner of a heap buffer or of a pseudostack buffer's slot. Its `block` is null for a raised
    /// buffer that needs no owner.
    [[nodiscard]] const Owner &ownerOf(unsigned buffer) const;

    llvm::CallInst *release(llvm::IRBuilder<> &builder, const Owner &owner);
    /// Calls the error hook in the builder's block. `finish` later adds the branch to the failure exit.
    void fail(llvm::IRBuilder<> &builder, llvm::Value *name, Failure failure);
    /// Adds the code that frees buffers to every exit. Call it last.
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

/// Replaces a function's markers by the code that its plan asks for.
///
/// Each buffer is described for the Memory view by `distinct !{name, placement, bytes, padding, slot,
/// reason}`, as `!irscope.begins` on one instruction and as `!irscope.ends` on each that stands for a `free`.
void rewrite(Plan &plan, const Limits &limits, llvm::Align vectorAlignment, Runtime &runtime);

} // namespace irscope::allocations
