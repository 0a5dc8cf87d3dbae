/// Recognises OpenCL's builtins by name, and lowers the work-item functions. passes/builtins has the others.
#pragma once

#include "passes/resources/kernel_plan.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/IRBuilder.h>

namespace irscope {

struct BuiltinName {
    llvm::StringRef name;    ///< `min` for `_Z3minjj`. A name that is not mangled comes back whole.
    bool isUnsigned = false; ///< True if the first parameter, or its element or pointee, is unsigned.
};

/// Demangles an OpenCL builtin just enough for its name and signedness, which LLVM types do not give.
[[nodiscard]] inline BuiltinName demangleBuiltin(llvm::StringRef mangled) {
    llvm::StringRef rest = mangled;
    size_t length = 0;
    if (!rest.consume_front("_Z") || rest.consumeInteger(10, length) || length > rest.size())
        return {mangled};
    const llvm::StringRef name = rest.take_front(length);
    rest = rest.drop_front(length);
    rest.consume_front("P");
    if (rest.consume_front("U") && !rest.consumeInteger(10, length))
        rest = rest.substr(length);
    rest = rest.ltrim("rVK");
    if (rest.consume_front("Dv"))
        rest = rest.split('_').second;
    return {name, !rest.empty() && llvm::StringRef("htjmy").contains(rest.front())};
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
    llvm::Value *localSize(llvm::IRBuilder<> &builder, unsigned dimension);

    bool hasOffset_; ///< Only a module that asks for the global offset has one.
    /// An entry has no value if the function's kernels differ in size, or the host chooses it.
    llvm::DenseMap<const llvm::Function *, std::optional<WorkgroupSize>> sizes_;
};

} // namespace irscope
