/// The pass that turns OpenCL kernels into Vulkan compute entry points.
///
/// An entry point has no parameters, so buffers get bindings, values become push constants, and builtins
/// become what the Vulkan back end takes. Pointer arithmetic and pointer parameters are left for later
/// passes. If any kernel cannot be mapped, the pass reports every cause and changes nothing.
#pragma once

#include "passes/resources/kernel_plan.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

/// Parses `XxYxZ` into `size`. Returns an error message, or "" on success.
[[nodiscard]] std::string parseWorkgroupSize(llvm::StringRef text, WorkgroupSize &size);

class MapResourcesPass : public llvm::PassInfoMixin<MapResourcesPass> {
public:
    static constexpr const char *pipelineName = "map-resources";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);

private:
    KernelOptions options_;
};

} // namespace irscope
