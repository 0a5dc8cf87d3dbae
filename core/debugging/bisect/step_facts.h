/// What bisection and bug reports both need to know of a run's steps.
#pragma once

#include "client/task.h"
#include "document/document.h"

#include <unordered_map>

namespace irscope {

/// Gives the stage of a step without searching the tree each time.
class StageIndex {
public:
    StageIndex(const Pipeline &pipeline, const Trace &trace);

    /// A step with no node in the tree is of the same stage as the one before.
    [[nodiscard]] Stage operator[](StepIndex step) const;

private:
    std::unordered_map<NodeId, Stage> stages_;
    const Trace &trace_;
    Stage first_;
};

/// "the input", or "step 12 (sroa on main)".
[[nodiscard]] std::string describeStep(const Trace &trace, StepIndex step);

/// `Document::exportAt`, once it has ended.
Task<std::unique_ptr<Run>> exportedAt(const Document &document, StepIndex step, ExportFormat format,
                                      std::string kernel);

} // namespace irscope
