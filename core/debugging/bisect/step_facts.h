/// Queries on a run's steps that bisection and bug reports share: stage, description and exported module.
#pragma once

#include "client/task.h"
#include "document/document.h"

#include <unordered_map>

namespace irscope {

/// Maps a step to its stage, without searching the pipeline tree each time.
class StageIndex {
public:
    StageIndex(const Pipeline &pipeline, const Trace &trace);

    /// Returns the step's stage. A step with no pipeline node has the stage of the previous step.
    [[nodiscard]] Stage operator[](StepIndex step) const;

private:
    std::unordered_map<NodeId, Stage> stages_;
    const Trace &trace_;
    Stage first_;
};

/// Returns "the input", or a text such as "step 12 (sroa on main)".
[[nodiscard]] std::string describeStep(const Trace &trace, StepIndex step);

/// Returns the folder of the source file or of the compiler's command, else the current one.
[[nodiscard]] QString inputFolderOf(const Document &document);

/// Calls `Document::exportAt`, and returns its run when that has finished.
Task<std::unique_ptr<Run>> exportedAt(const Document &document, StepIndex step, ExportFormat format,
                                      std::string kernel);

} // namespace irscope
