#include "workspace/last_optimised.h"

#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "toolchain/compiler_command.h"
#include "workspace/baseline.h"

#include <algorithm>
#include <unordered_set>

namespace irscope {
namespace {

/// Returns the settings without those that act only before code generation.
Settings codeGenerationOf(Settings settings) {
    std::erase_if(settings.skips, [&](const StepKey &skip) {
        const PassNode *node = findNode(settings.pipeline, skip.node);
        return !node || node->stage != Stage::Generate;
    });
    settings.pipeline = {};
    settings.edits.clear();
    settings.isolation = {};
    settings.stripOptnone = settings.verifyEach = false;
    return settings;
}

std::vector<std::pair<std::string, bool>> generatorsOf(const Pipeline &pipeline) {
    std::vector<std::pair<std::string, bool>> generators;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (node.stage == Stage::Generate)
            generators.emplace_back(node.name, node.enabled);
    });
    return generators;
}

bool optimisesForMachineCode(const Pipeline &pipeline) {
    return generatesMachineCode(pipeline) &&
           std::ranges::count(pipeline.passes, Stage::Optimise, &PassNode::stage) > 0;
}

bool comparesOptimisedIr(const Baseline &baseline, const Settings &settings) {
    const Pipeline &old = baseline.settings.pipeline;
    const Pipeline &now = settings.pipeline;
    // A compiler's log may lack the steps of its code generator.
    if (baseline.input.isSource() && baseline.settings.target == settings.target &&
        generatesMachineCode(old) != generatesMachineCode(now))
        return true;
    // A preset also sets the code generator's level.
    return baseline.input.isSource() && optimisesForMachineCode(old) && optimisesForMachineCode(now) &&
           levelOfPreset(old.source) == levelOfPreset(now.source) && generatorsOf(old) == generatorsOf(now) &&
           codeGenerationOf(baseline.settings) == codeGenerationOf(settings);
}

} // namespace

StepIndex lastOptimisedStep(const Trace &trace, const Pipeline &pipeline, StepIndex first, StepIndex last) {
    std::unordered_set<NodeId> generators;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (node.stage == Stage::Generate)
            generators.insert(node.id);
    });
    StepIndex step = first;
    while (step < last && !generators.contains(trace[next(step)].start.node))
        step = next(step);
    return step;
}

StepIndex resultOfBaseline(const Baseline &baseline, const Settings &settings) {
    const Trace &trace = *baseline.trace;
    return comparesOptimisedIr(baseline, settings)
               ? lastOptimisedStep(trace, baseline.settings.pipeline, StepIndex::Input, trace.latest())
               : trace.latest();
}

StepIndex resultOfRun(const Baseline &baseline, const Settings &settings, const Trace &trace,
                      StepIndex last) {
    return comparesOptimisedIr(baseline, settings)
               ? lastOptimisedStep(trace, settings.pipeline, StepIndex::Input, last)
               : last;
}

} // namespace irscope
