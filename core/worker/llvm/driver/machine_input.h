/// Runs the rest of a code generator on a .mir file, as `llc -start-after` does.
#pragma once

#include "worker/common/channel.h"

namespace llvm {
class LLVMContext;
}

namespace irscope {

[[noreturn]] void runMachineIr(RunRequest &request, llvm::LLVMContext &context, Channel &channel);

} // namespace irscope
