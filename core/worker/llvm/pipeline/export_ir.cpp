#include "worker/llvm/pipeline/export_ir.h"

#include "worker/llvm/record/verifying.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ScopedPrinter.h>

namespace irscope {
namespace {

/// Removes the locations that were added to the module, and the module flags that came with them.
void removeAddedLocations(llvm::Module &module) {
    llvm::StripDebugInfo(module);
    llvm::NamedMDNode *flags = module.getModuleFlagsMetadata();
    if (!flags)
        return;
    const llvm::SmallVector<llvm::MDNode *> all(flags->operands());
    flags->clearOperands();
    for (llvm::MDNode *flag : all)
        if (flag->getNumOperands() < 2 || (!flag->getOperand(1).equalsStr("Debug Info Version") &&
                                           !flag->getOperand(1).equalsStr("Dwarf Version")))
            flags->addOperand(flag);
}

} // namespace

std::string bitcodeOf(const llvm::Module &module) {
    std::string bytes;
    llvm::raw_string_ostream stream(bytes);
    // Code generation depends on the order of use lists.
    llvm::WriteBitcodeToFile(module, stream, /*ShouldPreserveUseListOrder=*/true);
    return bytes;
}

record::Exported exportIr(llvm::Module &module, const RunRequest &request) {
    if (request.tracksLocations && isForUser(request.exportFormat))
        removeAddedLocations(module);
    const bool isText =
        request.exportFormat == ExportFormat::Text || request.exportFormat == ExportFormat::AsShown;
    return {isText ? llvm::to_string(module) : bitcodeOf(module)};
}

void requireValid(const llvm::Module &module, Channel &channel) {
    channel.sendPhase("checking the result");
    if (const std::optional<std::string> complaints = verify(module))
        channel.finish(Failure{"the passes left invalid IR; --verify-each finds the step: " + *complaints,
                               Failure::Kind::CompilerCrash});
}

void sendInvalidModule(llvm::Module &module, const RunRequest &request, Channel &channel) {
    if (request.exportFormat == ExportFormat::AsShown && verify(module))
        channel.send(exportIr(module, request));
}

} // namespace irscope
