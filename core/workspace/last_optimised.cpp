#include "workspace/last_optimised.h"

#include "pipeline/edit.h"

#include <unordered_set>

namespace irscope {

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

} // namespace irscope
