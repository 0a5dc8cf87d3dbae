/// Turns calls of OpenCL's image functions into SPIR-V instructions for Vulkan.
///
/// Vulkan's image type depends on the function that is called, and a read's form on its sampler. So the calls
/// stay as they are until helpers have been inlined or fetch their own resources.
#pragma once

#include "passes/remarks.h"

namespace irscope {

/// Returns true for the declaration of an image function that `lowerImageFunctions` takes.
[[nodiscard]] bool isImageFunction(const llvm::Function &declaration);

/// Replaces the calls in every function. It reports those whose image or sampler is not one known resource.
void lowerImageFunctions(llvm::Module &module, const Remarks &remarks);

} // namespace irscope
