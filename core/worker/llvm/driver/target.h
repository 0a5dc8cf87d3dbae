/// Targets: from the user's word for one to LLVM's machine for it.
#pragma once

#include "protocol/request.h"

#include <llvm/Support/CodeGen.h>

#include <memory>
#include <optional>

namespace llvm {
class Module;
class TargetMachine;
class Triple;
} // namespace llvm

namespace irscope {

/// Registers all targets and gives LLVM its options, with the processor and features as -mcpu and -mattr.
/// Call it once, before anything else of LLVM.
[[nodiscard]] std::optional<Failure> startLlvm(const Settings &settings);

/// The triple for "native", "opencl" or a triple; empty for no target.
[[nodiscard]] Result<std::string> tripleFor(const std::string &target);

/// The machine that `opt` would tune for: null if LLVM knows none for the module's triple.
[[nodiscard]] std::unique_ptr<llvm::TargetMachine> machineForOptimising(const llvm::Triple &triple);

/// The machine that `llc -relocation-model=pic` would use for a module with that code model.
[[nodiscard]] Result<std::unique_ptr<llvm::TargetMachine>>
machineForCode(const llvm::Triple &triple, const Settings &settings,
               std::optional<llvm::CodeModel::Model> moduleCodeModel);

/// Refuses a processor or feature that the target does not have. For the processor "help", the refusal lists
/// those that it has.
[[nodiscard]] std::optional<Failure> checkProcessor(const llvm::Triple &triple, const Settings &settings);

/// Says that the chosen processor is not the one that some functions get; empty if it is.
[[nodiscard]] std::string warningAboutCpu(const llvm::Module &module);

/// That of -data-layout if it is given, else the target's own; nothing for an unknown target.
[[nodiscard]] std::optional<std::string> layoutFor(const llvm::Triple &triple);

/// Gives the module another target. The result is a warning for the user, or empty if nothing is at risk.
[[nodiscard]] std::string retarget(llvm::Module &module, const llvm::Triple &triple);

/// Applies the chosen CPU and features to the functions that name none of their own, as `opt` and `llc` do.
void applyCpu(llvm::Module &module);

} // namespace irscope
