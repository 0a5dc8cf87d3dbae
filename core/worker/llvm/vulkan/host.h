/// What the program that runs an exported kernel has to know, beyond what the SPIR-V says.
#pragma once

#include "model/resources.h"

namespace llvm {
class Function;
}

namespace irscope::vulkan {

/// Makes the reflection name every argument of the kernel. SPIR-V has no unused buffers, and holds narrow
/// push constants in words.
void addArguments(ResourceFacts &reflection, const llvm::Function &entry);

/// Returns a sentence for each specialisation constant that the host must set, apart from the workgroup size,
/// and for each limit that the kernel exceeds among those that every Vulkan device has.
[[nodiscard]] std::vector<std::string> warningsForHost(const ResourceFacts &reflection,
                                                       const llvm::Function &entry);

} // namespace irscope::vulkan
