/// Describes an entry point: its stage, workgroup size, inputs and outputs.
#pragma once

#include "model/resources.h"
#include "worker/spirv/declarations.h"

namespace irscope::spirv {

/// `function` and `interface` are left empty, since they hold stable ids.
[[nodiscard]] EntryPoint entryPointOf(const Statement &declaration, const Declarations &module);

/// Returns glslang's name for the stage of an OpEntryPoint, such as "frag".
[[nodiscard]] std::string shortStageOf(const Statement &declaration);

} // namespace irscope::spirv
