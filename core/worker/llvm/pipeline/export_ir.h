/// Verifies a module, and exports it as LLVM IR.
#pragma once

#include "worker/common/channel.h"

namespace llvm {
class Module;
}

namespace irscope {

[[nodiscard]] std::string bitcodeOf(const llvm::Module &module);

/// Returns the module as the request's text or bitcode. For a file for the user, it first removes from the
/// module the debug locations that the request has added.
[[nodiscard]] record::Exported exportIr(llvm::Module &module, const RunRequest &request);

/// Ends the run if the module is not valid.
void requireValid(const llvm::Module &module, Channel &channel);

/// Sends an invalid module's text if it is only to be shown. The caller must still report the failure.
void sendInvalidModule(llvm::Module &module, const RunRequest &request, Channel &channel);

} // namespace irscope
