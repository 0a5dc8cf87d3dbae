/// Runs LLVM's verifier on a module, or after every step as `opt -verify-each` does.
#pragma once

#include "base/result.h"

#include <functional>
#include <optional>

namespace llvm {
class Module;
}

namespace irscope {

class RecordingInstrumentation;

/// Returns the verifier's error messages, or nothing if the module is valid.
[[nodiscard]] std::optional<std::string> verify(const llvm::Module &module);

/// Calls `onInvalid` for each step that leaves invalid IR: after its changes are recorded, before it ends.
void verifyEachStep(RecordingInstrumentation &recording, const llvm::Module &module,
                    std::function<void(const Failure &)> onInvalid);

} // namespace irscope
