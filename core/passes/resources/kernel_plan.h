/// Decides what each argument of an OpenCL kernel becomes under Vulkan, and rewrites the kernel.
#pragma once

#include "passes/remarks.h"
#include "passes/resources/interface.h"

#include <llvm/IR/Module.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace irscope {

struct KernelOptions {
    std::optional<WorkgroupSize> localSize; ///< Used for kernels without `reqd_work_group_size`.
    std::optional<unsigned> localElements;  ///< The length of each `local` pointer argument's array.
};

struct ArgumentPlan {
    KernelArgument::Kind kind;
    llvm::Type *type; ///< The type of the value, or of one element.
    /// A binding, a push constant's position in its block, or a workgroup array's length, which is
    /// 0 if the host chooses it.
    unsigned number;
    bool isWritable = false;
};

struct KernelPlan {
    llvm::Function *kernel;
    std::optional<WorkgroupSize> size; ///< None if the host chooses it.
    std::vector<ArgumentPlan> arguments;
    std::vector<std::string> errors; ///< If there are any, the rest of the plan is incomplete.
};

/// Returns a plan for each `spir_kernel` that the module defines.
[[nodiscard]] std::vector<KernelPlan> planKernels(llvm::Module &module, const KernelOptions &options);

/// Replaces the kernel with a Vulkan compute entry point of the same name and no parameters. Its buffers'
/// pointers are in the storage address space, and the IR is not valid until `moveToStorageSpace` has made
/// their users agree.
void makeEntryPoint(const KernelPlan &plan, const Remarks &remarks);

} // namespace irscope
