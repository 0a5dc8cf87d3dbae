/// Runs LLVM's SPIR-V back end so that an OpenCL driver can load what it writes.
#pragma once

#include "base/result.h"
#include "worker/common/channel.h"
#include "worker/spirv/words.h"

namespace llvm {
class Module;
}

namespace irscope {

/// Ends the run if the back end fails. The module cannot be used afterwards.
[[nodiscard]] spirv::Words generateForOpenCl(llvm::Module &module, const Settings &settings,
                                             Channel &channel);

} // namespace irscope
