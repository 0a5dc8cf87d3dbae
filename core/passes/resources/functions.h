/// What the GPU passes need to ask of whole functions, and do to them.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IRBuilder.h>

namespace irscope {

/// An OpenCL kernel or a Vulkan entry point.
[[nodiscard]] bool isKernel(const llvm::Function &function);

[[nodiscard]] bool isEntryPoint(const llvm::Function &function);

/// Points the builder at the top of the function, below its stack slots, with the function's own source line.
void moveToEntry(llvm::IRBuilder<> &builder, llvm::Function &function);

/// Makes a function of another type that takes over the name, attributes, metadata and blocks of `old`.
/// The caller sees to the parameters and to the uses of `old`, and erases it.
llvm::Function &moveBody(llvm::Function &old, llvm::FunctionType *type);

/// Drops promises such as "touches only what its arguments point to" from a function and from its calls.
void forgetMemoryEffects(llvm::Function &function);

/// The functions that an instruction of this one names, each once, in order.
[[nodiscard]] std::vector<llvm::Function *> functionsNamedBy(llvm::Function &function);

/// Those of `candidates` that nothing else in the module leads to, in module order.
[[nodiscard]] std::vector<llvm::Function *> unreferenced(llvm::Module &module,
                                                         llvm::DenseSet<llvm::Function *> candidates);

/// Erases functions that only each other use.
void eraseFunctions(llvm::ArrayRef<llvm::Function *> functions);

/// Erases every function and variable that no Vulkan entry point leads to.
void keepOnlyReachable(llvm::Module &module);

struct CallOrder {
    std::vector<llvm::Function *> calleesFirst; ///< The definitions that are reached, the roots included.
    const llvm::Instruction *recursiveCall = nullptr;
};

[[nodiscard]] CallOrder callOrder(llvm::ArrayRef<llvm::Function *> roots);

/// Gives the module Vulkan's triple and data layout.
void retargetToVulkan(llvm::Module &module);

} // namespace irscope
