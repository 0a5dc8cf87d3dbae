/// Lists what a shader module needs from a Vulkan device and from its host.
#pragma once

#include "model/resources.h"
#include "worker/spirv/declarations.h"

namespace irscope::spirv {

/// Fills in the entry point's features, properties and specialisation constants. They are those of the whole
/// module, since a device is given all of it.
void addRequirements(EntryPoint &entry, const Declarations &module);

} // namespace irscope::spirv
