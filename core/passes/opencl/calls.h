/// Builds calls of the functions that LLVM's SPIR-V back end turns into instructions.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace irscope {

/// Declares the builtin as clang would, and calls it.
inline llvm::Value *callBuiltin(llvm::IRBuilder<> &builder, llvm::StringRef mangled, llvm::Type *result,
                                llvm::ArrayRef<llvm::Value *> arguments) {
    const auto types =
        llvm::map_to_vector(arguments, [](llvm::Value *argument) { return argument->getType(); });
    llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        mangled, llvm::FunctionType::get(result, types, false));
    if (auto *declaration = llvm::dyn_cast<llvm::Function>(callee.getCallee())) {
        declaration->setCallingConv(llvm::CallingConv::SPIR_FUNC);
        declaration->setConvergent();
    }
    llvm::CallInst *call = builder.CreateCall(callee, arguments);
    call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    return call;
}

} // namespace irscope
