/// Hides how the code generator differs between the versions of LLVM that the recorder builds for.
#pragma once

#include "llvm_versions/ir.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MIRPrinter.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/VirtRegMap.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Target/TargetMachine.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#endif

namespace irscope::versions {

/// Returns the library functions of the module's target, with the machine's vector library if it has one.
inline llvm::TargetLibraryInfoImpl libraryOf(const llvm::Module &module,
                                             [[maybe_unused]] const llvm::TargetMachine &machine) {
#if LLVM_VERSION_MAJOR >= 22
    return llvm::TargetLibraryInfoImpl(tripleOf(module), machine.Options.VecLib);
#else
    return llvm::TargetLibraryInfoImpl(tripleOf(module));
#endif
}

inline void addRuntimeLibrary([[maybe_unused]] llvm::legacy::PassManager &passes,
                              [[maybe_unused]] const llvm::TargetMachine &machine) {
#if LLVM_VERSION_MAJOR >= 22
    const llvm::TargetOptions &options = machine.Options;
    passes.add(new llvm::RuntimeLibraryInfoWrapper(machine.getTargetTriple(), options.ExceptionModel,
                                                   options.FloatABIType, options.EABIVersion,
                                                   options.MCOptions.ABIName, options.VecLib));
#endif
}

#if LLVM_VERSION_MAJOR >= 20
using RegisterMapPass = llvm::VirtRegMapWrapperLegacy;
inline const llvm::VirtRegMap &registerMapOf(const RegisterMapPass &pass) {
    return pass.getVRM();
}
#else
using RegisterMapPass = llvm::VirtRegMap;
inline const llvm::VirtRegMap &registerMapOf(const RegisterMapPass &pass) {
    return pass;
}
#endif

/// Returns the blocks in which registers are saved, then null, and then those in which they are restored.
inline llvm::SmallVector<const llvm::MachineBasicBlock *> savePointsOf(const llvm::MachineFrameInfo &frame) {
#if LLVM_VERSION_MAJOR >= 22
    llvm::SmallVector<const llvm::MachineBasicBlock *> blocks(llvm::make_first_range(frame.getSavePoints()));
    blocks.push_back(nullptr);
    llvm::append_range(blocks, llvm::make_first_range(frame.getRestorePoints()));
    return blocks;
#else
    return {frame.getSavePoint(), nullptr, frame.getRestorePoint()};
#endif
}

inline void printMir(llvm::raw_ostream &stream, [[maybe_unused]] const llvm::MachineModuleInfo &module,
                     const llvm::MachineFunction &function) {
#if LLVM_VERSION_MAJOR >= 20
    llvm::printMIR(stream, module, function);
#else
    llvm::printMIR(stream, function);
#endif
}

/// Returns the machine verifier's report on invalid code. LLVM 19 prints it to the error stream instead.
inline std::optional<std::string> verifierReportOn(const llvm::MachineFunction &code) {
    std::string report;
#if LLVM_VERSION_MAJOR >= 20
    llvm::raw_string_ostream stream(report);
    const bool isValid =
        code.verify(static_cast<llvm::Pass *>(nullptr), nullptr, &stream, /*AbortOnError=*/false);
#else
    const bool isValid = code.verify(static_cast<llvm::Pass *>(nullptr), nullptr, /*AbortOnError=*/false);
#endif
    return isValid ? std::nullopt : std::optional(report);
}

inline bool isVerifierClean(const llvm::TargetMachine &machine) {
#if LLVM_VERSION_MAJOR >= 20
    return machine.isMachineVerifierClean();
#else
    return static_cast<const llvm::LLVMTargetMachine &>(machine).isMachineVerifierClean();
#endif
}

} // namespace irscope::versions
