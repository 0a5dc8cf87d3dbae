/// Saves the module that a front end has made, and puts it back into a later run of the compiler.
#pragma once

#include "base/result.h"
#include "worker/compiler/module_notes.h"

#include <optional>

namespace llvm {
class Module;
}

namespace irscope {

/// Returns text with all that a pass can observe, the order of use lists included. It fills in
/// `notes.suffixes`.
[[nodiscard]] std::string saveModule(llvm::Module &module, ModuleNotes notes);

/// Replaces the module's content, unless it is the same already. No analysis of it may be cached.
[[nodiscard]] std::optional<Failure> restoreModule(llvm::Module &module, const std::string &saved,
                                                   const std::string &name);

} // namespace irscope
