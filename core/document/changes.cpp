#include "document/changes.h"

#include "base/encoding.h"
#include "document/format/includes.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "protocol/settings_table.h"

#include <utility>

namespace irscope {

void changePipelineText(Settings &settings, const std::string &text) {
    const Stage stage = sourceStage(settings.pipeline);
    const auto isOfStage = [&](const StepKey &skip) {
        const PassNode *node = findNode(settings.pipeline, skip.node);
        return !node || node->stage == stage;
    };
    std::erase_if(settings.skips, isOfStage);
    if (text != settings.pipeline.source || !isUnedited(settings.pipeline))
        resetStages(settings, stage, stage);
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
    resetStages(settings, Stage::Lower, target.isGpu() ? Stage::Repair : Stage::OptimiseSpirv);
    // Targets add passes of their own to a preset.
    if (!isUnedited(pipeline) || !settings.skips.empty() || !settings.edits.empty())
        return;
    resetStages(settings, Stage::Optimise, Stage::Optimise);
    if (pipeline.source == defaultPasses(Language::Llvm, old))
        pipeline.source = defaultPasses(Language::Llvm, target);
}

std::vector<std::string> compileKeyOf(const Settings &settings) {
    std::vector<std::string> key = {optimisationLevel(settings.pipeline.source)};
    forEachPlainSetting([&](const auto &setting) {
        if (setting.affectsCompiling)
            key.push_back(encoding::encode(setting.in(settings)));
    });
    return key;
}

std::vector<std::string> cacheKeyOf(const Input &input, const Settings &settings) {
    std::vector<std::string> key = compileKeyOf(settings);
    if (input.path.empty() && !ownIncludes(input.bytes).empty())
        key.front().clear();
    return key;
}

bool cacheKeyMatches(const std::vector<std::string> &cachedKey, const Settings &settings) {
    std::vector<std::string> key = compileKeyOf(settings);
    if (!cachedKey.empty() && cachedKey.front().empty())
        key.front().clear();
    return key == cachedKey;
}

} // namespace irscope
