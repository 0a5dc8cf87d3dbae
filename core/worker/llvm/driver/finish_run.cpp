#include "worker/llvm/driver/finish_run.h"

#include "pipeline/stages.h"
#include "worker/llvm/codegen/generation.h"
#include "worker/llvm/driver/emit.h"
#include "worker/llvm/driver/gpu.h"
#include "worker/llvm/record/verifying.h"

namespace irscope {
namespace {

bool isCode(ExportFormat format) {
    return format == ExportFormat::Assembly || format == ExportFormat::Object;
}

/// Returns true if the request needs the steps of a CPU's code generator.
bool needsMachineSteps(const RunRequest &request, StepIndex latest) {
    if (!generatesMachineCode(request.settings.pipeline))
        return false;
    if (request.exportFormat == ExportFormat::None || isCode(request.exportFormat))
        return true;
    return request.exportStep > latest &&
           (request.exportStep != lastStep || request.exportFormat == ExportFormat::AsShown);
}

} // namespace

void requireValid(const llvm::Module &module, Channel &channel) {
    channel.sendPhase("checking the result");
    if (const std::optional<std::string> complaints = verify(module))
        channel.finish(Failure{"the passes left invalid IR; --verify-each finds the step: " + *complaints,
                               Failure::Kind::CompilerCrash});
}

void sendInvalidModule(llvm::Module &module, const RunRequest &request, Channel &channel) {
    if (request.exportFormat == ExportFormat::AsShown && verify(module))
        channel.send(channel.require(emit(module, request, channel)));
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
        return !isCode(request.exportFormat);
    return !request.settings.target.isGpu() || isLlvmIr(request.exportFormat) ||
           request.exportFormat == ExportFormat::AsShown;
}

void runRemainingStagesAndExit(llvm::Module &module, const RunRequest &request, Channel &channel,
                               StepWriter &steps, Recorder *recorder) {
    const StepIndex latest = steps.latest();
    if (needsMachineSteps(request, latest)) {
        requireValid(module, channel);
        generateInSteps(module, request, channel, steps, recorder);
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
