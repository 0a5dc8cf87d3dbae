#include "document/format/version1.h"

#include "document/changes.h"
#include "pipeline/edit.h"
#include "pipeline/gpu_stages.h"
#include "pipeline/stages.h"
#include "toolchain/compiler_command.h"

#include <QJsonArray>

#include <cstring>
#include <map>

namespace irscope {
namespace {

constexpr std::uint8_t llcLevel = 2;
constexpr std::string_view structurizing[] = {"mergereturn", "loop-simplify", "unify-loop-exits",
                                              "structurizecfg"};

void keepOptsPasses(const Input &input, Settings &settings) {
    if (!input.isSource() || input.language() != Language::Llvm)
        return;
    if (settings.codegenLevel == Settings::defaultLevel)
        settings.codegenLevel = llcLevel;
    if (usesCompilersPipeline(input, settings))
        settings.pipeline.source = asOptPipeline(settings.pipeline.source);
}

/// Returns true for a pass that only prepared for LLVM's Vulkan back end, or repaired its output.
bool isObsoleteVulkanPass(const PassNode &node) {
    return node.stage == Stage::Generate ? node.name != "spirv-backend"
                                         : node.stage == Stage::Lower && node.sourceIndex == 0 &&
                                               std::ranges::count(structurizing, node.name) > 0;
}

/// A document that was written by hand has no GPU stages yet, but its keys may name the id that the back end
/// or a repair would have got. Keys of other passes are found again by their names.
void renumberBackEnd(const Settings &settings, const std::vector<StepKey *> &steps) {
    static const std::vector<std::string> order = {"spirv-backend", "repair-null-index", "repair-barriers",
                                                   "write-host-strings", "set-vulkan-version"};
    for (StepKey *step : steps)
        if (const auto found = std::ranges::find(order, step->pass); found != order.end()) {
            const auto shift =
                settings.target.isOpenCl() ? 1 : -std::ssize(structurizing) - (found - order.begin());
            step->node = NodeId(std::max<std::int64_t>(1, number(step->node) + shift));
            step->pass = order.front();
        }
}

/// The passes that stay keep their ids and edits. `steps` are the keys that may name a removed pass.
void upgradeGpuStages(Settings &settings, std::vector<StepKey *> steps) {
    Pipeline &pipeline = settings.pipeline;
    if (pipeline.loweredFor.empty() && settings.target.isGpu())
        renumberBackEnd(settings, steps);
    if (pipeline.loweredFor == "opencl")
        appendPasses(pipeline, {{.id = NodeId{1}, .name = "legalize-opencl"}}, Stage::Lower);
    if (!pipeline.loweredFor.starts_with("vulkan"))
        return;
    std::map<NodeId, StepKey> replacements;
    StepKey kept;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (isObsoleteVulkanPass(node))
            replacements[node.id] = kept;
        else if (!node.isContainer())
            kept = {node.id, node.name};
    });
    for (const auto &[id, replacement] : replacements)
        removeNode(pipeline, id);
    std::erase_if(settings.skips, [&](const StepKey &skip) { return replacements.contains(skip.node); });
    for (FunctionEdit &edit : settings.edits)
        steps.push_back(&edit.after);
    for (StepKey *step : steps)
        if (const auto found = replacements.find(step->node); found != replacements.end())
            *step = {found->second.node, found->second.pass, step->unit};

    if (settings.vulkanVersion != "1.1")
        return;
    pipeline.loweredFor.replace(0, std::strlen("vulkan"), "vulkan 1.1");
    changeEach(pipeline.passes, [](PassNode &node) {
        if (node.stage == Stage::Lower && node.name == "legalize-vulkan")
            node.parameters = gpu_stages::withoutByteStorage;
    });
}

/// Calls `change` with the value of a key, if it is an object.
void changeMember(QJsonObject &object, const char *key, const std::function<void(QJsonObject &)> &change) {
    if (!object.value(key).isObject())
        return;
    QJsonObject member = object.value(key).toObject();
    change(member);
    object[key] = member;
}

} // namespace

void mergeRepairStage(QJsonObject &document) {
    changeMember(document, "baseline", mergeRepairStage);
    changeMember(document, "settings", [](QJsonObject &settings) {
        changeMember(settings, "pipeline", [](QJsonObject &pipeline) {
            QJsonArray passes = pipeline.value("passes").toArray();
            for (QJsonValueRef each : passes)
                if (QJsonObject pass = each.toObject(); pass.value("stage") == "repair") {
                    pass["stage"] = "generate";
                    each = pass;
                }
            if (!passes.isEmpty())
                pipeline["passes"] = passes;
        });
    });
}

void upgradeFromVersion1(SavedDocument &saved) {
    std::vector<StepKey *> steps;
    const auto addSteps = [&](Bookmark &bookmark) {
        for (std::optional<StepKey> *step : {&bookmark.step, &bookmark.base})
            if (*step)
                steps.push_back(&**step);
    };
    addSteps(saved.selection);
    for (Note &note : saved.notes)
        addSteps(note.bookmark);
    keepOptsPasses(saved.input, saved.settings);
    upgradeGpuStages(saved.settings, steps);
    if (saved.baseline) {
        keepOptsPasses(saved.baseline->input, saved.baseline->settings);
        upgradeGpuStages(saved.baseline->settings, {});
    }
}

Settings asInVersion1(const Input &input, Settings settings) {
    if (settings.codegenLevel == Settings::defaultLevel)
        settings.codegenLevel = llcLevel;
    std::string &source = settings.pipeline.source;
    if (const std::size_t open = source.find('('); input.isSource() && open != std::string::npos)
        if (const std::string inner = source.substr(open + 1, source.size() - open - 2);
            source == asOptPipeline(inner) && levelOfPreset(inner))
            source = inner;
    return settings;
}

} // namespace irscope
