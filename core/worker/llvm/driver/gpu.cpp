#include "worker/llvm/driver/gpu.h"

#include "base/suggestion.h"
#include "passes/kernels.h"
#include "pipeline/stages.h"
#include "worker/llvm/driver/emit.h"
#include "worker/llvm/driver/opencl.h"
#include "worker/llvm/driver/target_stages.h"
#include "worker/llvm/record/recorder.h"
#include "worker/llvm/vulkan/emitter.h"
#include "worker/llvm/vulkan/host.h"
#include "worker/spirv/export.h"
#include "worker/spirv/recorder.h"
#include "worker/spirv/stepper.h"
#include "worker/spirv/tools/options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

namespace irscope {
namespace {

using spirv::Words;

/// Returns the kernel name of each SPIR-V module to generate. An empty name means the whole LLVM module.
std::vector<std::string> kernelsOf(const llvm::Module &module, const Settings &settings) {
    const std::vector<std::string> names =
        settings.target.isVulkan() ? entryPoints(module) : std::vector<std::string>();
    return names.empty() ? std::vector<std::string>(1) : names;
}

/// Returns the enabled passes that each SPIR-V module goes through; none if the back end is disabled.
std::vector<PassNode> passesOfEachModule(const Pipeline &pipeline) {
    std::vector<PassNode> nodes = passesIn(pipeline, Stage::Generate, Stage::OptimiseSpirv);
    std::erase_if(nodes, [](const PassNode &node) { return !node.enabled; });
    return !nodes.empty() && nodes.front().stage == Stage::Generate ? nodes : std::vector<PassNode>();
}

Result<std::string> findKernel(const std::string &wanted, const std::vector<std::string> &kernels) {
    // wrap-kernels names an entry point after the function that it wraps.
    for (const std::string &name : {wanted, "entry_" + wanted})
        if (llvm::is_contained(kernels, name))
            return name;
    return Failure{"there is no kernel named '" + wanted + "'; the module has " +
                   (kernels.front().empty() ? "none" : llvm::join(kernels, ", ")) + '.' +
                   suggestion(wanted, kernels)};
}

/// Decides where each SPIR-V module goes in the trace. Finished modules stay, and the LLVM IR stays until the
/// last module replaces it, so that every kernel can be viewed after every step.
class SpirvModuleOrder {
public:
    SpirvModuleOrder(const llvm::Module &module, Recorder &recorder) : waiting_{recorder.idOfPreamble()} {
        for (const llvm::GlobalValue &global : llvm::concat<const llvm::GlobalValue>(
                 module.globals(), module.aliases(), module.ifuncs(), module.functions())) {
            waiting_.push_back(recorder.idOf(global));
            if (global.hasName())
                named_.emplace(global.getName(), waiting_.back());
        }
    }

    spirv::ModuleOrigin originOf(const std::string &kernel, bool isLast) {
        if (isLast)
            return {.kernel = kernel, .before = done_, .replaced = waiting_, .inheritedIds = named_};
        const ValueId entry = named_.extract(kernel).mapped();
        std::erase(waiting_, entry);
        return {kernel, done_, waiting_, {entry}, {{kernel, entry}}};
    }

    void keep(const std::vector<ValueId> &ids) { done_.insert(done_.end(), ids.begin(), ids.end()); }

private:
    std::vector<ValueId> done_;
    std::vector<ValueId> waiting_;
    std::unordered_map<std::string, ValueId> named_;
};

class GpuRun {
public:
    GpuRun(const llvm::Module &module, const RunRequest &request, Channel &channel, StepWriter &steps)
        : module_(module), request_(request), settings_(request.settings), channel_(channel), steps_(steps),
          runner_(request, channel, steps), passes_(passesOfEachModule(settings_.pipeline)) {
        rules_.environment = settings_.target.isVulkan() ? "vulkan" + settings_.vulkanVersion : "";
        rules_.relaxations = spirv::validationRulesFor(flagsOf(settings_.pipeline)).relaxations;
    }

    /// Runs the steps on one kernel's module, and sends its file if an export was requested.
    void run(const std::string &kernel, spirv::Recorder *recorder) {
        runner_.setKernel(kernel);
        llvm::LLVMContext context;
        runner_.begin(passes_.front(), RunReason::Required);
        const std::unique_ptr<llvm::Module> copy =
            channel_.require(copyForBackEnd(module_, context, channel_));
        Words words = settings_.target.isVulkan() ? emitForVulkan(*copy, kernel)
                                                  : generateForOpenCl(*copy, settings_, channel_);
        const auto taken = steps_.elapsed();
        if (recorder)
            recorder->record(words);
        showIfAsked(words);
        if (const std::optional<std::string> complaint = spirv::tools().validate(words, rules_))
            channel_.finish(
                Failure{"it wrote an invalid module: " + *complaint, Failure::Kind::CompilerCrash});
        steps_.end(taken);

        const bool isExport = isForUser(request_.exportFormat);
        // The validator does not see all that can go wrong when a pass is left out.
        if (const std::string reason = isExport ? unsafeLoweringReason(settings_) : ""; !reason.empty())
            channel_.finish(Failure{"nothing is exported: " + reason});
        words = runner_.optimise(words, rules_, recorder);
        if (request_.exportFormat != ExportFormat::None)
            send(words, kernel, isExport && !kernel.empty() ? copy->getFunction(kernel) : nullptr);
    }

    /// Names the exported kernels whose workgroup size the host must set.
    void warnOfUnsetWorkgroupSizes() {
        if (!unsized_.empty())
            channel_.send(
                record::Warning{"the host must set the workgroup size of " + llvm::join(unsized_, ", ") +
                                " with the specialisation constants 0, 1 and 2; it is 1x1x1 otherwise"});
    }

    void skipModule() {
        for (const PassNode &node : passes_)
            runner_.skip(node);
    }

private:
    Words emitForVulkan(llvm::Module &module, const std::string &kernel) {
        if (kernel.empty())
            channel_.finish(
                Failure{"the module has no Vulkan entry point: map-resources makes one of an OpenCL "
                        "kernel, and wrap-kernels<kernel=NAME> of a plain function"});
        if (!module.getTargetTriple().isVulkanOS())
            channel_.finish(
                Failure{"the module's target is '" + module.getTargetTriple().str() + "', not Vulkan"});
        keepOnlyKernel(module, kernel);
        return channel_.require(
            vulkan::emitKernel(*module.getFunction(kernel), unsigned(settings_.vulkanVersion.back() - '0')));
    }

    void showIfAsked(const Words &words) {
        if (!runner_.isExportedAsShown())
            return;
        send(words, {}, nullptr);
        channel_.finish(record::Done{});
    }

    /// With `entry`, the file is for a host, which is told of the kernel's arguments and needs.
    void send(const Words &words, const std::string &kernel, const llvm::Function *entry) {
        record::Exported file = channel_.require(spirv::exportModule(words, rules_, request_.exportFormat));
        file.kernel = kernel;
        if (entry) {
            vulkan::addArguments(file.reflection, *entry);
            for (std::string &warning : vulkan::warningsForHost(file.reflection, *entry))
                channel_.send(record::Warning{std::move(warning)});
            if (!file.reflection.entryPoints.empty() &&
                !file.reflection.entryPoints.front().workgroupSizeIds.empty())
                unsized_.push_back(kernel);
        }
        channel_.send(file);
    }

    const llvm::Module &module_;
    const RunRequest &request_;
    const Settings &settings_;
    Channel &channel_;
    StepWriter &steps_;
    spirv::StepRunner runner_;
    std::vector<PassNode> passes_;
    std::vector<std::string> unsized_;
    spirv::ValidationRules rules_;
};

/// Returns the only kernel that an export asks for, or nothing if it asks for all kernels.
std::optional<std::string> onlyKernel(const RunRequest &request, const std::vector<std::string> &kernels,
                                      StepIndex latest, Channel &channel) {
    if (request.exportFormat == ExportFormat::AsShown) {
        const std::size_t stepsEach = passesOfEachModule(request.settings.pipeline).size();
        return kernels[std::min((number(request.exportStep) - number(latest) - 1) / stepsEach,
                                kernels.size() - 1)];
    }
    if (request.exportKernel.empty() || !request.settings.target.isVulkan())
        return std::nullopt;
    return channel.require(findKernel(request.exportKernel, kernels));
}

} // namespace

void demoteOtherKernels(llvm::Module &module, const RunRequest &request, Channel &channel) {
    if (request.exportKernel.empty() || !request.settings.target.isVulkan() ||
        request.exportStep != lastStep || !request.settings.skips.empty() || !request.settings.edits.empty())
        return;
    std::vector<std::string> kernels;
    for (const llvm::Function &function : module)
        if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL)
            kernels.push_back(function.getName().str());
    llvm::StringRef wrapped = request.exportKernel;
    wrapped.consume_front("entry_");
    if (!kernels.empty() && !module.getFunction(wrapped))
        channel.require(findKernel(request.exportKernel, kernels));
    if (!llvm::is_contained(kernels, request.exportKernel))
        return;
    for (const std::string &name : kernels)
        if (llvm::Function *other = module.getFunction(name);
            other && name != request.exportKernel && other->use_empty())
            other->setCallingConv(llvm::CallingConv::SPIR_FUNC);
}

StepIndex lastGpuStep(const llvm::Module &module, const Settings &settings, StepIndex latest) {
    return StepIndex(number(latest) +
                     kernelsOf(module, settings).size() * passesOfEachModule(settings.pipeline).size());
}

void runGpuStages(const llvm::Module &module, const RunRequest &request, Channel &channel, StepWriter &steps,
                  Recorder *recorder) {
    if (passesOfEachModule(request.settings.pipeline).empty()) {
        if (!recorder)
            channel.finish(Failure{"nothing is exported: spirv-backend is switched off"});
        return;
    }
    channel.sendPhase("making SPIR-V");
    const std::vector<std::string> kernels = kernelsOf(module, request.settings);
    GpuRun run(module, request, channel, steps);
    if (!recorder) {
        const std::optional<std::string> only = onlyKernel(request, kernels, steps.latest(), channel);
        for (const std::string &kernel : kernels) {
            if (only.value_or(kernel) == kernel)
                run.run(kernel, nullptr);
            else
                run.skipModule();
        }
        run.warnOfUnsetWorkgroupSizes();
        return;
    }
    if (const std::string reason = unsafeLoweringReason(request.settings); !reason.empty())
        channel.send(record::Warning{reason + ", and will not be exported"});
    SpirvModuleOrder order(module, *recorder);
    for (const std::string &kernel : kernels) {
        spirv::Recorder kernelRecorder(steps.tables(), order.originOf(kernel, &kernel == &kernels.back()));
        run.run(kernel, &kernelRecorder);
        order.keep(kernelRecorder.members());
    }
}

} // namespace irscope
