/// Keeps the module after one step alive in a worker, which answers questions about its values.
#pragma once

#include "analysis/explain/function_locals.h"
#include "client/query_worker.h"
#include "document/document.h"

namespace irscope {

class ModuleAtStep {
public:
    /// Runs the document's pipeline again as far as the step, which must leave LLVM IR.
    ModuleAtStep(const Document &document, StepIndex step);

    /// `answer` is called from the event loop, unless a newer question comes first.
    void ask(const FunctionLocals &locals, LocalIndex value, LocalIndex other,
             std::function<void(Result<Explanation>)> answer);
    [[nodiscard]] bool isBusy() const { return waiting_ || isAsking_; }

    const StepIndex step;

private:
    void askNext();

    SetUpRequest setUp_;
    std::string level_;
    QueryWorker worker_;
    std::unique_ptr<Run> export_; ///< Null once the worker has the module.
    std::optional<std::pair<Question, std::function<void(Result<Explanation>)>>> waiting_;
    bool isAsking_ = false;
};

/// Returns the step whose module has the function as it is after `step`. During code generation that is the
/// function's last change, since other functions may be machine code by `step`.
[[nodiscard]] StepIndex stepToAskAt(const Trace &trace, const Pipeline &pipeline, ValueId function,
                                    StepIndex step);

} // namespace irscope
