/// Turns OpenCL's work-item functions, such as `get_global_id`, into Vulkan's built-in variables.
#pragma once

#include "passes/resources/kernel_plan.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>

namespace irscope {

[[nodiscard]] bool isWorkItemFunction(const llvm::Function &declaration);

/// The workgroup size is a constant of the kernel. A helper that kernels of different sizes share reads it
/// from a per-invocation variable instead, which each kernel sets.
class WorkItems {
public:
    explicit WorkItems(llvm::ArrayRef<KernelPlan> kernels);

    /// Builds the value of a call to a work-item function.
    llvm::Value *lower(llvm::IRBuilder<> &builder, llvm::CallInst &call);

private:
    llvm::Value *localSize(llvm::IRBuilder<> &builder, unsigned dimension);

    llvm::ArrayRef<KernelPlan> kernels_;
    /// An entry has no value if the function's kernels differ in size.
    llvm::DenseMap<const llvm::Function *, std::optional<WorkgroupSize>> sizes_;
    llvm::GlobalVariable *sizeVariable_ = nullptr;
};

} // namespace irscope
