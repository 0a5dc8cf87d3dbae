#include "worker/llvm/driver/target_stages.h"

#include "pipeline/edit.h"
#include "pipeline/gpu_stages.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/stage.h"
#include "worker/llvm/driver/target.h"
#include "worker/spirv/pipeline.h"

#include <algorithm>

namespace irscope {
namespace {

using Names = std::vector<std::string>;

/// The name and pipeline text of a target's lowering. Both are empty for a target without stages.
struct Lowering {
    std::string target;
    std::string text;
};

Lowering loweringFor(const Settings &settings) {
    if (!settings.target.isVulkan())
        return settings.target.isOpenCl() ? Lowering{"opencl", std::string(gpu_stages::openCl)} : Lowering{};
    // A user who asks for this pass wants to keep helper functions, which the usual lowering would inline.
    const bool keepsHelpers = settings.pipeline.source.find("direct-resource-access") != std::string::npos;
    const bool isOldest = settings.vulkanVersion == "1.1";
    return {std::string(isOldest ? "vulkan 1.1" : "vulkan") + (keepsHelpers ? " with helpers" : ""),
            gpu_stages::vulkan(keepsHelpers, !isOldest)};
}

/// A source index refers to the user's pipeline text, which the lowering's passes do not come from.
void clearSourceIndices(std::vector<PassNode> &nodes) {
    for (PassNode &node : nodes) {
        node.sourceIndex = 0;
        clearSourceIndices(node.children);
    }
}

void collectLeaves(const std::vector<PipelineElement> &elements, Names &names) {
    for (const PipelineElement &element : elements) {
        if (element.hasList)
            collectLeaves(element.list, names);
        else
            names.push_back(element.name);
    }
}

/// Returns the names from the last legalize-vulkan on; empty if there is none.
Names tailOf(const Names &names) {
    const auto last = std::find(names.rbegin(), names.rend(), "legalize-vulkan");
    return last == names.rend() ? Names() : Names(std::prev(last.base()), names.end());
}

std::optional<Failure> addMachineStage(Settings &settings, const llvm::Module &module) {
    const std::string purpose = llvm::join_items(
        ' ', std::string(machineCodeFor), module.getTargetTriple().str(), settings.cpu, settings.features,
        std::to_string(settings.llcLevel()), llvm::join(settings.llvmOptions, " "));
    if (settings.pipeline.loweredFor == purpose)
        return std::nullopt;
    const Result<std::unique_ptr<BackEnd>> backEnd =
        llcBackEnd(module, settings, llvm::CodeGenFileType::AssemblyFile);
    return backEnd ? openMachineStage(settings, **backEnd, purpose) : backEnd.failure();
}

} // namespace

std::optional<Failure> addTargetStages(Settings &settings, const llvm::Module &module,
                                       const std::function<Result<Pipeline>(const std::string &)> &expand) {
    if (wantsMachineCode(settings))
        return addMachineStage(settings, module);
    Pipeline &pipeline = settings.pipeline;
    const auto [target, lowering] = loweringFor(settings);
    if (pipeline.loweredFor != target) {
        resetStages(settings, Stage::Lower, lowering.empty() ? Stage::OptimiseSpirv : Stage::Generate);
        if (lowering.empty())
            return std::nullopt;
        Result<Pipeline> expanded = expand(lowering);
        if (!expanded)
            return expanded.failure();
        clearSourceIndices(expanded->passes);
        appendPasses(pipeline, std::move(expanded->passes), Stage::Lower);
        appendPasses(pipeline, {{.id = NodeId{1}, .name = "spirv-backend"}}, Stage::Generate);
        pipeline.loweredFor = target;
    }
    if (!lowering.empty() && !std::exchange(pipeline.spirvExpanded, true))
        if (std::optional<Failure> failure = spirv::appendPasses(pipeline, settings.spirvPasses))
            return Failure{"SPIR-V " + failure->message};
    return spirv::checkPasses(pipeline);
}

std::string unsafeLoweringReason(const Settings &settings) {
    if (!settings.target.isVulkan())
        return {};
    const Pipeline &pipeline = settings.pipeline;
    Names defaults;
    collectLeaves(*parsePipeline(loweringFor(settings).text), defaults);
    Names running;
    forEachNode(passesIn(pipeline, Stage::Optimise, Stage::Lower), [&](const PassNode &node) {
        if (!node.isContainer() && willRun(pipeline, node.id) &&
            std::ranges::count(settings.skips, node.id, &StepKey::node) == 0)
            running.push_back(node.name);
    });
    const Names wanted = tailOf(defaults);
    const Names found = tailOf(running);
    const auto [missing, extra] = std::ranges::mismatch(wanted, found);
    if (missing == wanted.end() && extra == found.end())
        return {};
    const bool isOff = missing != wanted.end() && std::ranges::count(found, *missing) == 0;
    return (isOff ? *missing + " is switched off, skipped or moved"
                  : *extra + " runs out of place, after legalize-vulkan") +
           ", so the module may be valid and still compute the wrong thing";
}

} // namespace irscope
