/// Turns the user's choice of target into a triple and a TargetMachine, and applies it to a module.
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

class BackEnd;

/// Registers all targets and parses LLVM's options, adding -mcpu and -mattr from the settings. Call it once,
/// before any other use of LLVM.
[[nodiscard]] std::optional<Failure> startLlvm(const Settings &settings);

/// Returns the normalised triple for "native", "opencl" or a triple; empty if `target` is not set.
[[nodiscard]] Result<std::string> tripleFor(const Target &target);

/// Returns the TargetMachine that `opt` would use, or null if LLVM has no back end for the triple.
[[nodiscard]] std::unique_ptr<llvm::TargetMachine> machineForOptimising(const llvm::Triple &triple);

/// Returns the code generator that `llc -relocation-model=pic` would use for the module.
[[nodiscard]] Result<std::unique_ptr<BackEnd>>
llcBackEnd(const llvm::Module &module, const Settings &settings, llvm::CodeGenFileType type);

/// Returns true if a run for the chosen target continues to machine code.
[[nodiscard]] bool wantsMachineCode(const Settings &settings);

/// Returns a failure if the target lacks the chosen CPU or a chosen feature. For the CPU "help", the
/// failure's message lists the target's CPUs and features.
[[nodiscard]] std::optional<Failure> checkProcessor(const llvm::Triple &triple, const Settings &settings);

/// Returns a warning if a function's "target-cpu" attribute overrides the chosen CPU; otherwise empty.
[[nodiscard]] std::string warningAboutCpu(const llvm::Module &module);

/// Returns the data layout from -data-layout if given, else the target's; nothing for an unknown target.
[[nodiscard]] std::optional<std::string> layoutFor(const llvm::Triple &triple);

/// Sets the module's triple and data layout. Returns a warning for the user if the ABI differs, else empty.
[[nodiscard]] std::string retarget(llvm::Module &module, const llvm::Triple &triple);

/// Applies the chosen CPU and features to the functions that name none of their own, as `opt` and `llc` do.
void applyCpu(llvm::Module &module);

} // namespace irscope
