/// Finds what a Vulkan device must offer to run a SPIR-V module.
#pragma once

#include "worker/spirv/declarations.h"

namespace irscope::spirv {

/// Returns, sorted, the names that Vulkan's feature and property structures have for what the module needs.
/// It knows those of arithmetic, storage, atomics, images, float controls and the classic shader stages.
[[nodiscard]] std::vector<std::string> featuresOf(const Declarations &module);

} // namespace irscope::spirv
