#include "document/changes.h"

#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "toolchain/compiler_command.h"

#include <utility>

namespace irscope {
namespace {

/// Has the stages without edits expanded again, since another compilation may build other passes.
void resetUneditedStages(Settings &settings) {
    if (!settings.skips.empty() || !settings.edits.empty())
        return;
    const std::vector<PassNode> generator = passesIn(settings.pipeline, Stage::Generate, Stage::Generate);
    if (generatesMachineCode(settings.pipeline) && std::ranges::all_of(generator, &PassNode::enabled))
        resetStages(settings, Stage::Generate, Stage::Generate);
    if (isUnedited(settings.pipeline))
        resetStages(settings, Stage::Optimise, Stage::Optimise);
}

std::vector<std::string> levelFlagsOf(const Settings &settings) {
    std::vector<std::string> flags;
    for (const auto *words : {&settings.command, &settings.compilerFlags})
        std::ranges::copy_if(*words, std::back_inserter(flags), [](const std::string &word) {
            return word.starts_with("-O") || word.find("opt-level=") != std::string::npos;
        });
    return flags;
}

} // namespace

void changePipelineText(Settings &settings, const std::string &text) {
    const Stage stage = sourceStage(settings.pipeline);
    const auto isOfStage = [&](const StepKey &skip) {
        const PassNode *node = findNode(settings.pipeline, skip.node);
        return !node || node->stage == stage;
    };
    std::erase_if(settings.skips, isOfStage);
    if (text != settings.pipeline.source || !isUnedited(settings.pipeline))
        resetStages(settings, stage, stage == Stage::Mlir ? Stage::OptimiseSpirv : stage);
    settings.pipeline.source = text;
}

void changeTarget(Settings &settings, const Target &target) {
    const Target old = std::exchange(settings.target, target);
    Pipeline &pipeline = settings.pipeline;
    if (old == target || pipeline.language == Language::Spirv)
        return;
    if (old.isSet()) { // The CPU and features belong to the old target.
        settings.cpu.clear();
        settings.features.clear();
    }
    resetStages(settings, Stage::Lower, target.isGpu() ? Stage::Generate : Stage::OptimiseSpirv);
    // Targets add passes of their own to a preset.
    if (pipeline.language == Language::Mlir) {
        if (settings.skips.empty() && isInSourceOrder(passesIn(pipeline, Stage::Optimise, Stage::Optimise)))
            resetStages(settings, Stage::Optimise, Stage::Optimise);
        return;
    }
    if (!isUnedited(pipeline) || !settings.skips.empty() || !settings.edits.empty())
        return;
    resetStages(settings, Stage::Optimise, Stage::Optimise);
    const std::string usual = defaultPasses(Language::Llvm, old);
    if (pipeline.source == usual || (target.isVulkan() && pipeline.source == asOptPipeline(usual)))
        pipeline.source = defaultPasses(Language::Llvm, target);
}

void changeModule(Settings &settings, const std::string &name) {
    if (std::exchange(settings.module, name) == name)
        return;
    settings.skips.clear();
    settings.edits.clear();
    settings.isolation = {};
    resetUneditedStages(settings);
}

void addShader(std::vector<Input> &shaders, const Input &input, Input shader) {
    if (shader.path.empty() ||
        (shader.path != input.path && std::ranges::count(shaders, shader.path, &Input::path) == 0))
        shaders.push_back(std::move(shader));
}

void changeShaders(Settings &settings, std::vector<Input> shaders) {
    // A skip counts the steps of the stages before it.
    if (shaders.size() < settings.shaders.size())
        settings.skips.clear();
    settings.shaders = std::move(shaders);
    if (std::ranges::count(settings.shaders, Input::Format::Hlsl, &Input::format) > 0 &&
        settings.pipeline.source == defaultPasses(Language::Spirv, {}) && isUnedited(settings.pipeline))
        changePipelineText(settings, hlslPasses);
}

void followCommand(const Input &input, const Settings &before, Settings &after) {
    const auto commandOf = [](const Settings &settings) {
        return std::tie(settings.command, settings.compilerFlags, settings.compiler);
    };
    if (input.isMlir() && commandOf(before) != commandOf(after)) {
        // The passes of a changed command replace the pipeline. Another program may have other presets.
        if (before.command != after.command)
            after.pipeline.source.clear();
        if (before.command != after.command || (isUnedited(after.pipeline) && after.skips.empty()))
            resetStages(after, Stage::Mlir, Stage::Mlir);
    }
    if (commandOf(before) == commandOf(after) || !input.isSource() || input.language() != Language::Llvm ||
        before.pipeline.source != after.pipeline.source || !levelOfPreset(after.pipeline.source))
        return;
    const std::string level = levelOfCommand(input, after);
    if (level != levelOfPreset(after.pipeline.source) &&
        (level != levelOfCommand(input, before) || levelFlagsOf(after) != levelFlagsOf(before)))
        changePipelineText(after, "default<" + level + '>');
    if (usesCompilersPipeline(input, after))
        resetUneditedStages(after);
}

std::string asOptPipeline(const std::string &preset) {
    return "module(" + preset + ')';
}

} // namespace irscope
