/// Expands LLVM's arithmetic intrinsics into plain instructions, for targets and widths that lack them.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace irscope {

/// Builds the call's value, at any width and with no wider type. The result may use simpler intrinsics, never
/// the same one. Returns null if there is no expansion.
llvm::Value *expandIntrinsic(llvm::IRBuilder<> &builder, llvm::IntrinsicInst &call);

/// Builds a reduction from the lanes of its last operand. Returns null if the call is not a reduction.
llvm::Value *reduceLanes(llvm::IRBuilder<> &builder, llvm::IntrinsicInst &call,
                         llvm::ArrayRef<llvm::Value *> lanes);

/// Builds a `select`, or returns the chosen value if the condition is a constant.
llvm::Value *selectOrFold(llvm::IRBuilder<> &builder, llvm::Value *condition, llvm::Value *yes,
                          llvm::Value *no);

/// Rebuilds a `select` of vectors by one condition with a vector of conditions, as SPIR-V before 1.4 needs.
/// Returns null for any other instruction.
llvm::Value *selectByLanes(llvm::IRBuilder<> &builder, llvm::Instruction &instruction);

/// Moves the instruction's uses and name to `value`, and erases the instruction.
void replaceInstruction(llvm::Instruction &old, llvm::Value *value);

} // namespace irscope
