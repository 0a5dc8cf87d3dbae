/// Recognises OpenCL's builtins by name, and lowers the work-item functions. passes/builtins has the others.
#pragma once

#include "passes/resources/kernel_plan.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/IRBuilder.h>

namespace irscope {

/// Returns `min` for `_Z3minjj`. A name that is not mangled comes back whole.
[[nodiscard]] inline llvm::StringRef builtinName(llvm::StringRef mangled) {
    llvm::StringRef rest = mangled;
    size_t length = 0;
    const bool isMangled =
        rest.consume_front("_Z") && !rest.consumeInteger(10, length) && length <= rest.size();
    return isMangled ? rest.take_front(length) : mangled;
}

[[nodiscard]] bool isWorkItemFunction(const llvm::Function &declaration);

/// Turns OpenCL's work-item functions, such as `get_global_id`, into Vulkan's built-in variables.
/// The workgroup size is a constant in a function whose kernels all fix the same size.
class WorkItems {
public:
    explicit WorkItems(llvm::ArrayRef<KernelPlan> kernels);

    /// Builds the value of a call to a work-item function.
    llvm::Value *lower(llvm::IRBuilder<> &builder, llvm::CallInst &call);

private:
    llvm::Value *linearId(llvm::IRBuilder<> &builder, llvm::Type *type, bool isGlobal);
    llvm::Value *localSize(llvm::IRBuilder<> &builder, unsigned dimension);

    bool hasOffset_; ///< Only a module that asks for the global offset has one.
    /// An entry has no value if the function's kernels differ in size, or the host chooses it.
    llvm::DenseMap<const llvm::Function *, std::optional<WorkgroupSize>> sizes_;
};

} // namespace irscope
