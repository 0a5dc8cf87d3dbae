/// Decides what each argument of an OpenCL kernel becomes under Vulkan, and rewrites the kernel.
#pragma once

#include "passes/remarks.h"

#include <llvm/IR/Module.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace irscope {

using WorkgroupSize = std::array<unsigned, 3>;

struct KernelOptions {
    std::optional<WorkgroupSize> localSize; ///< Used for kernels without `reqd_work_group_size`.
    std::optional<unsigned> localElements;  ///< The length of each `local` pointer argument's array.
};

struct ArgumentPlan {
    enum Kind { Buffer, PushConstant, WorkgroupArray };
    Kind kind;
    llvm::Type *type; ///< The type of the value, or of one element.
    /// A buffer's binding, a push constant's position in its block, or a workgroup array's length.
    unsigned number;
    bool isWritable = false;
};

struct KernelPlan {
    llvm::Function *kernel;
    WorkgroupSize size;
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
