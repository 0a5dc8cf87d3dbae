/// Lists a module's Vulkan entry points and cuts it down to one, since the back end takes one at a time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Module;
}

namespace irscope {

/// Returns the names of the Vulkan entry points, in module order.
[[nodiscard]] std::vector<std::string> entryPoints(const llvm::Module &module);

/// Removes all other entry points, and every function and variable that this one does not reach. The back end
/// lists all of a module's variables in each entry point, and Vulkan allows only one push-constant block
/// there.
void keepOnlyKernel(llvm::Module &module, std::string_view name);

/// The named metadata in which wrap-kernels stores strings for the host program, one in each node.
constexpr const char *hostStringsMetadata = "irscope.host.strings";

/// Returns the strings in `hostStringsMetadata`, which belong in the binary as `OpString`s.
[[nodiscard]] std::vector<std::string> hostStrings(const llvm::Module &module);

} // namespace irscope
