#include "worker/llvm/driver/finish_run.h"

#include "pipeline/stages.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/generation.h"
#include "worker/llvm/driver/emit.h"
#include "worker/llvm/driver/gpu.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/internals/ir_members.h"
#include "worker/llvm/record/diagnostics.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace irscope {
namespace {

/// Stable ids survive only if code is generated from the optimised module itself. This drops the state that a
/// bitcode round trip would lose, so that the code and the names in it are the same as llc's.
void makeAsIfReadAgain(llvm::Module &module) {
    internals::lastSuffixOf(module.getValueSymbolTable()) = 0;
    for (llvm::Function &function : module)
        if (llvm::ValueSymbolTable *names = function.getValueSymbolTable())
            internals::lastSuffixOf(*names) = 0;
    for (const llvm::GlobalValue &global : module.global_values())
        global.removeDeadConstantUsers();
}

[[noreturn]] void generateAsLlcAndExit(llvm::Module &optimised, const RunRequest &request, Channel &channel,
                                       StepWriter &steps, Recorder *recorder) {
    if (std::string warning = warningAboutCpu(optimised); !warning.empty())
        channel.send(record::Warning{std::move(warning)});
    // The optimiser's handler may still be referred to.
    const std::unique_ptr<llvm::DiagnosticHandler> previousHandler =
        optimised.getContext().getDiagnosticHandler();
    optimised.getContext().setDiagnosticHandler(std::make_unique<Diagnostics>(channel));
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> copy;
    if (isMachineCode(request.exportFormat))
        copy = channel.require(copyForBackEnd(optimised, context, channel));
    else
        makeAsIfReadAgain(optimised);
    llvm::Module &module = copy ? *copy : optimised;
    const std::unique_ptr<BackEnd> backEnd =
        channel.require(llcBackEnd(module, request.settings, fileTypeFor(request)));
    generateAndExit(module, *backEnd, request, channel, steps, recorder);
}

} // namespace

llvm::CodeGenFileType fileTypeFor(const RunRequest &request) {
    // With llc's -filetype among LLVM's options, a recorded run makes that kind of file, and hands it back.
    if (request.exportFormat == ExportFormat::None)
        return llvm::codegen::getFileType();
    return request.exportFormat == ExportFormat::Object ? llvm::CodeGenFileType::ObjectFile
                                                        : llvm::CodeGenFileType::AssemblyFile;
}

void generateAndExit(llvm::Module &module, BackEnd &backEnd, const RunRequest &request, Channel &channel,
                     StepWriter &steps, Recorder *recorder) {
    generate(module, backEnd, request, channel, steps, recorder,
             [&] { return channel.require(emit(module, request, channel)); });
    if (!recorder || llvm::codegen::getExplicitFileType())
        channel.send(exportOf(backEnd, request));
    channel.finish(record::Done{});
}

void emitAndExit(llvm::Module &module, const RunRequest &request, Channel &channel) {
    sendInvalidModule(module, request, channel);
    requireValid(module, channel);
    if (request.exportFormat != ExportFormat::None)
        channel.send(channel.require(emit(module, request, channel)));
    channel.finish(record::Done{});
}

bool exportsUnlowered(const RunRequest &request) {
    if (generatesMachineCode(request.settings.pipeline))
        return !isMachineCode(request.exportFormat);
    return !request.settings.target.isGpu() || isLlvmIr(request.exportFormat) ||
           request.exportFormat == ExportFormat::AsShown;
}

void runRemainingStagesAndExit(llvm::Module &module, const RunRequest &request, Channel &channel,
                               StepWriter &steps, Recorder *recorder) {
    const StepIndex latest = steps.latest();
    if (needsMachineSteps(request, latest)) {
        requireValid(module, channel);
        generateAsLlcAndExit(module, request, channel, steps, recorder);
    }
    const bool isGpu = request.settings.target.isGpu();
    const StepIndex last = isGpu ? lastGpuStep(module, request.settings, latest) : latest;
    if (request.exportStep != lastStep && request.exportStep > last)
        channel.finish(noSuchStep(request.exportStep, last));
    const bool isShownNow =
        request.exportFormat == ExportFormat::AsShown && std::min(request.exportStep, last) == latest;
    if (!isGpu || isLlvmIr(request.exportFormat) || isShownNow)
        emitAndExit(module, request, channel);
    requireValid(module, channel);
    runGpuStages(module, request, channel, steps, recorder);
    channel.finish(record::Done{});
}

} // namespace irscope
