/// Spells LLVM's arithmetic intrinsics with plain instructions, for consumers and widths that lack them.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace irscope {

/// Builds the call's value, at any width and with no wider type. The result may use simpler intrinsics, never
/// the same one. Null if there is no recipe.
llvm::Value *expandIntrinsic(llvm::IRBuilder<> &builder, llvm::IntrinsicInst &call);

/// Builds the value of a reduction from the lanes of its last operand. Null if the call is no reduction.
llvm::Value *reduceLanes(llvm::IRBuilder<> &builder, llvm::IntrinsicInst &call,
                         llvm::ArrayRef<llvm::Value *> lanes);

/// Gives the instruction's uses and name to `value`, and erases it.
void replaceInstruction(llvm::Instruction &old, llvm::Value *value);

} // namespace irscope
