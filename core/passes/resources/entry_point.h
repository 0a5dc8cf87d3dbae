/// Rewrites an OpenCL kernel into a Vulkan compute entry point, following its `KernelPlan`.
#pragma once

#include "passes/resources/kernel_plan.h"

namespace irscope {

class Remarks;

/// Replaces the kernel with a function of the same name and no parameters. Its buffers' pointers are in the
/// storage address space, and the IR is not valid until `moveToStorageSpace` has made their users agree.
void makeEntryPoint(const KernelPlan &plan, const Remarks &remarks);

} // namespace irscope
