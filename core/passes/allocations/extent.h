/// Reads the extent of a buffer.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

namespace irscope::allocations {

/// Returns null if the extent is known only at run time. The C header clamps an unsigned extent with
/// `llvm.umin`, which `sroa` does not fold.
[[nodiscard]] inline const llvm::ConstantInt *constantExtent(const llvm::Value &extent) {
    const auto *clamp = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&extent);
    if (!clamp)
        return llvm::dyn_cast<llvm::ConstantInt>(&extent);
    const auto *left = llvm::dyn_cast<llvm::ConstantInt>(clamp->getLHS());
    const auto *right = llvm::dyn_cast<llvm::ConstantInt>(clamp->getRHS());
    if (!left || !right)
        return nullptr;
    return llvm::ICmpInst::compare(left->getValue(), right->getValue(), clamp->getPredicate()) ? left : right;
}

} // namespace irscope::allocations
