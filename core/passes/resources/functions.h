/// Queries and edits on whole functions and the call graph, shared by the GPU passes.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IRBuilder.h>

namespace irscope {

/// Returns true for an OpenCL kernel or a Vulkan entry point.
[[nodiscard]] bool isKernel(const llvm::Function &function);

[[nodiscard]] bool isEntryPoint(const llvm::Function &function);

/// Points the builder at the top of the function, below its stack slots, with the function's own source line.
void moveToEntry(llvm::IRBuilder<> &builder, llvm::Function &function);

/// Makes a function of another type that takes over the name, attributes, metadata and blocks of `old`.
/// The caller must replace the uses of the old parameters and of `old`, and erase it.
llvm::Function &moveBody(llvm::Function &old, llvm::FunctionType *type);

/// Drops the `memory` attribute from a function and from its calls.
void forgetMemoryEffects(llvm::Function &function);

/// Returns the functions that this function's instructions refer to, in order, without duplicates.
[[nodiscard]] std::vector<llvm::Function *> referencedFunctions(llvm::Function &function);

/// Returns the `candidates` that the rest of the module does not reach, in module order.
[[nodiscard]] std::vector<llvm::Function *> unreferenced(llvm::Module &module,
                                                         llvm::DenseSet<llvm::Function *> candidates);

/// Erases functions that are used only by each other.
void eraseFunctions(llvm::ArrayRef<llvm::Function *> functions);

/// Erases every function and variable that is unreachable from the Vulkan entry points.
void keepOnlyReachable(llvm::Module &module);

struct CallOrder {
    std::vector<llvm::Function *> calleesFirst; ///< The definitions that are reached, the roots included.
    const llvm::Instruction *recursiveCall = nullptr;
};

[[nodiscard]] CallOrder callOrder(llvm::ArrayRef<llvm::Function *> roots);

constexpr const char *vulkanTriple = "spirv-unknown-vulkan1.3-compute";

/// Sets the module's triple and data layout to Vulkan's.
void retargetToVulkan(llvm::Module &module);

constexpr unsigned storageBufferClass = 12;

/// Builds the handle of the resource at a binding of set 0. `name` points to a constant string.
llvm::Value *fetchHandle(llvm::IRBuilder<> &builder, llvm::Type *type, unsigned binding, llvm::Value *name);
/// Like `fetchHandle`, for a storage buffer.
llvm::Value *fetchBuffer(llvm::IRBuilder<> &builder, llvm::Type *contents, bool isWritable, unsigned binding,
                         llvm::Value *name);
/// Builds the pointer to an element or member of a storage buffer.
llvm::Value *elementPointer(llvm::IRBuilder<> &builder, llvm::Value *handle, llvm::Value *index);

/// Moves every global pointer, and with `constantToo` every constant pointer, from OpenCL's address spaces to
/// Vulkan's storage space, in all functions and signatures. Global variables (lookup tables) keep their
/// address space: a pointer into one is cast where it could meet a pointer into a buffer.
void moveToStorageSpace(llvm::Module &module, bool constantToo);

} // namespace irscope
