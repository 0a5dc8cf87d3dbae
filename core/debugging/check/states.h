/// The states of the code that a check compares, and the worker that compiles and calls them.
#pragma once

#include "client/query_worker.h"
#include "debugging/bisect/bisect_search.h"
#include "debugging/check/check.h"

#include <span>

namespace irscope {

/// Returns null unless a function of exactly this name has a body after the step.
[[nodiscard]] const Version *definitionOf(const Trace &trace, const std::string &function, StepIndex step);

class States {
public:
    struct Place {
        const Document *document = nullptr;
        std::shared_ptr<const Trace> trace;
        StepIndex step{};
    };

    States(const Document &document, StepIndex last, CheckProgress progress);
    /// The two results then count as the input and step 1.
    States(const Document &before, const Document &after, CheckProgress progress);

    [[nodiscard]] bool isPair() const { return second_.document != nullptr; }
    [[nodiscard]] Place placeOf(StepIndex step) const;
    [[nodiscard]] PlacedFinding place(Finding finding, StepIndex step) const;
    /// Returns a text such as "step 12 (sroa on main)".
    [[nodiscard]] std::string describe(StepIndex step) const;

    /// Starts an export that will soon be needed.
    void prepare(StepIndex step, ExportFormat format = ExportFormat::ShownBitcode);
    Task<Result<std::string>> exported(StepIndex step, ExportFormat format = ExportFormat::ShownBitcode);
    Task<Result<record::Exported>> compile(StepIndex step, bool detectsUndefined);
    /// Fills in the request's two modules.
    Task<Result<FunctionChecks>> compare(StepIndex before, StepIndex after, CompareRequest request);

    /// Returns the first of `steps` that fails the test. The first of them must pass, and the last must fail.
    Task<StepIndex> firstFailing(std::span<const StepIndex> steps,
                                 std::function<Task<TestResult>(StepIndex)> test);

    /// The input, and the steps that change the IR before code generation.
    std::vector<StepIndex> irSteps = {StepIndex::Input};
    std::vector<StepIndex> pluginSteps;  ///< Those of `irSteps` whose pass is a plugin's.
    std::vector<StepIndex> machineSteps; ///< The steps of code generation that change something.
    std::vector<std::string> notes;
    const CheckProgress progress;

private:
    struct Export {
        StepIndex step{};
        ExportFormat format{};
        std::shared_ptr<Run> run;
    };

    [[nodiscard]] std::shared_ptr<Run> runFor(StepIndex step, ExportFormat format);

    Place first_;
    Place second_;
    QueryWorker worker_;
    std::vector<Export> exports_; ///< Those that were used last, the latest at the end.
};

} // namespace irscope
