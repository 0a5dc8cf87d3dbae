/// Writes Vulkan SPIR-V straight from LLVM IR that `legalize-vulkan` has prepared.
///
/// LLVM's own back end cannot express specialisation constants, images, compare-and-swap, fences, narrow
/// storage, float controls or OpenCL's struct layout.
#pragma once

#include "base/result.h"
#include "worker/spirv/words.h"

namespace llvm {
class Function;
}

namespace irscope::vulkan {

/// Returns the SPIR-V of an entry point and the functions that it calls, for Vulkan 1.`vulkanMinor`. Their IR
/// cannot be used afterwards. Fails on IR that is not legalised, as far as that shows in single instructions.
[[nodiscard]] Result<spirv::Words> emitKernel(llvm::Function &entry, unsigned vulkanMinor);

} // namespace irscope::vulkan
