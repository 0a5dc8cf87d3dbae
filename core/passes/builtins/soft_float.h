/// Builds the IEEE 754 operations that Vulkan does not promise: rounding modes and a fused multiply-add.
#pragma once

#include <llvm/ADT/FloatingPointMode.h>
#include <llvm/IR/IRBuilder.h>

namespace irscope {

/// Rounds an integer, or a wider floating-point number, to the format. The result is an integer with its
/// bits, so a device needs no arithmetic in that format.
llvm::Value *roundToBits(llvm::IRBuilder<> &builder, llvm::Value *value, bool isUnsigned,
                         const llvm::fltSemantics &format, llvm::RoundingMode mode);

/// Builds the `float` that has the value of the `half` with these 16 bits.
llvm::Value *floatFromHalfBits(llvm::IRBuilder<> &builder, llvm::Value *bits);

/// Builds x * y + z, correctly rounded for all operands, in integer arithmetic.
llvm::Value *exactFma(llvm::IRBuilder<> &builder, llvm::Value *x, llvm::Value *y, llvm::Value *z);

/// Builds x * y + z with Dekker's product and Knuth's sum. It is a tenth of the size of `exactFma`, and
/// differs from it only in near ties and near the ends of the exponent range.
llvm::Value *compensatedFma(llvm::IRBuilder<> &builder, llvm::Value *x, llvm::Value *y, llvm::Value *z);

} // namespace irscope
