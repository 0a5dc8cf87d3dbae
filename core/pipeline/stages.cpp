#include "pipeline/stages.h"

#include "pipeline/edit.h"

#include <algorithm>
#include <array>

namespace irscope {

bool generatesMachineCode(const Pipeline &pipeline) {
    return pipeline.loweredFor.starts_with(machineCodeFor);
}

bool isFixed(const Pipeline &pipeline, const PassNode &node) {
    return node.stage == Stage::Translate ||
           (node.stage == Stage::Generate && generatesMachineCode(pipeline));
}

std::string defaultPasses(Language language, const Target &target) {
    if (language == Language::Mlir)
        return "builtin.module(canonicalize,cse)";
    // Vulkan's lowering runs the passes that it needs, and would have to undo some optimisations.
    return language == Language::Spirv ? "-O" : target.isVulkan() ? "" : "default<O2>";
}

const char *titleOf(Stage stage) {
    static constexpr std::array titles = {
        "MLIR", "Translate", "Optimise", "Lower for the target", "Generate code", "Optimise SPIR-V"};
    return titles.at(number(stage));
}

const char *nameOf(Stage stage) {
    return std::array{"mlir", "translate", "optimise", "lower", "generate", "optimise-spirv"}.at(
        number(stage));
}

Stage sourceStage(const Pipeline &pipeline) {
    return stageOf(pipeline.language);
}

Stage stageOf(Language language) {
    return language == Language::Spirv  ? Stage::OptimiseSpirv
           : language == Language::Mlir ? Stage::Mlir
                                        : Stage::Optimise;
}

bool hasStage(const Pipeline &pipeline, Stage stage) {
    return std::ranges::binary_search(pipeline.passes, stage, {}, &PassNode::stage);
}

bool runsPassesOf(const Pipeline &pipeline, Language language) {
    return language == pipeline.language || (language == Language::Llvm && pipeline.llvmExpanded) ||
           (language == Language::Spirv && pipeline.spirvExpanded);
}

std::vector<PassNode> passesIn(const Pipeline &pipeline, Stage first, Stage last) {
    std::vector<PassNode> nodes;
    std::ranges::copy_if(pipeline.passes, std::back_inserter(nodes),
                         [&](const PassNode &node) { return node.stage >= first && node.stage <= last; });
    return nodes;
}

void setStage(PassNode &node, Stage stage) {
    changeEach({&node, 1}, [stage](PassNode &each) { each.stage = stage; });
}

void appendPasses(Pipeline &pipeline, std::vector<PassNode> nodes, Stage stage) {
    const std::uint32_t offset = pipeline.lastId;
    changeEach(nodes, [&](PassNode &node) {
        node.id = NodeId{number(node.id) + offset};
        node.stage = stage;
        if (node.isContainer())
            node.splitGroup = node.id;
        pipeline.lastId = std::max(pipeline.lastId, number(node.id));
    });
    pipeline.passes.insert(std::ranges::upper_bound(pipeline.passes, stage, {}, &PassNode::stage),
                           std::move_iterator(nodes.begin()), std::move_iterator(nodes.end()));
}

void resetStages(Settings &settings, Stage first, Stage last) {
    Pipeline &pipeline = settings.pipeline;
    const auto isReset = [&](Stage stage) { return stage >= first && stage <= last; };
    std::erase_if(pipeline.passes, [&](const PassNode &node) { return isReset(node.stage); });
    std::erase_if(settings.skips, [&](const StepKey &skip) { return !findNode(pipeline, skip.node); });
    if (isReset(sourceStage(pipeline))) {
        pipeline.expanded = false;
        pipeline.expandedText.clear();
    }
    if (isReset(Stage::Optimise))
        pipeline.llvmExpanded = false;
    if (isReset(Stage::Generate))
        pipeline.loweredFor.clear();
    if (isReset(Stage::OptimiseSpirv)) {
        pipeline.spirvExpanded = false;
        pipeline.spirvOptions.clear();
    }
    // The same text then expands to the same ids, which are used to restore the user's selection.
    if (pipeline.passes.empty())
        pipeline.lastId = 0;
}

} // namespace irscope
