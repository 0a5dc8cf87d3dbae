/// Reads assembly with LLVM's assembler: into an object file, or into a list of instructions.
#pragma once

#include "base/result.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

namespace irscope {

class Assembler {
public:
    /// LLVM must have a back end for the triple.
    Assembler(const llvm::Target &target, const llvm::Triple &triple, const std::string &processor,
              const std::string &features, const std::string &abi);

    [[nodiscard]] Result<std::string> assemble(const std::string &text) const;
    /// Calls `use` with the instructions, which refer to symbols that last only as long as that call.
    [[nodiscard]] std::optional<Failure>
    parse(const std::string &text, llvm::function_ref<void(llvm::ArrayRef<llvm::MCInst>)> use) const;

    const llvm::Target &target;
    llvm::MCTargetOptions options;
    std::unique_ptr<const llvm::MCRegisterInfo> registers;
    std::unique_ptr<const llvm::MCAsmInfo> syntax;
    std::unique_ptr<const llvm::MCInstrInfo> instructions;
    std::unique_ptr<const llvm::MCSubtargetInfo> subtarget;

private:
    [[nodiscard]] std::optional<Failure>
    read(const std::string &text,
         llvm::function_ref<std::unique_ptr<llvm::MCStreamer>(llvm::MCContext &)> makeStreamer,
         llvm::function_ref<void()> done) const;
};

} // namespace irscope
