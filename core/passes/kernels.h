/// Lists a module's Vulkan entry points and cuts it down to one, since the back end takes one at a time.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// Returns the names of the Vulkan entry points, in module order.
[[nodiscard]] std::vector<std::string> entryPoints(const llvm::Module &module);

/// Removes all other entry points, and every function and variable that this one does not reach.
/// Vulkan allows an entry point only one push-constant block.
void keepOnlyKernel(llvm::Module &module, std::string_view name);

/// The named metadata in which wrap-kernels stores strings for the host program, one in each node.
constexpr const char *hostStringsMetadata = "irscope.host.strings";

/// Returns the strings in `hostStringsMetadata`, which belong in the binary as `OpString`s.
[[nodiscard]] std::vector<std::string> hostStrings(const llvm::Module &module);

/// The pass that reduces a module to one Vulkan entry point and what it reaches.
class KeepKernelPass : public llvm::PassInfoMixin<KeepKernelPass> {
public:
    static constexpr const char *pipelineName = "keep-kernel";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);

private:
    std::string name_; ///< The entry point to keep; empty for the first.
};

} // namespace irscope
