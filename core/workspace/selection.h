/// The selection that all views share: a trace, a step, a function, and a block and value in the function.
///
/// During a rerun, the old trace is still shown until the new trace has reached the selected step.
#pragma once

#include "analysis/diff/readable.h"
#include "document/document.h"
#include "workspace/rerun_target.h"
#include "workspace/run_comparison.h"

#include <map>
#include <span>

namespace irscope {

struct Divergence;

/// One of the two states that the views compare.
struct ComparisonSide {
    const Trace &trace;
    StepIndex step{};
    ValueId function{}; ///< An id in `trace`. If the trace lacks the function, the id matches nothing.
    bool isBaseline = false;
};

class Selection : public QObject {
    Q_OBJECT

public:
    explicit Selection(Document &document);

    [[nodiscard]] const Trace &trace() const { return *trace_; }
    /// Returns true if the trace belongs to the document's current run.
    [[nodiscard]] bool isCurrent() const;
    /// Returns true if the node ids in the steps refer to this pipeline. Editing its tree keeps them valid.
    [[nodiscard]] bool hasNodesOf(const Pipeline &pipeline) const { return pipeline.source == source_; }
    /// Returns the last step that can be shown so far.
    [[nodiscard]] StepIndex reached() const { return reached_; }

    /// Returns the last step so far that comes before code generation.
    [[nodiscard]] StepIndex lastOptimised() const { return lastOptimised_; }

    [[nodiscard]] StepIndex step() const { return step_; }
    /// Returns the step that `step` is compared with: the pinned base if there is one, the input if the whole
    /// run is selected, or else the previous step.
    [[nodiscard]] StepIndex base() const;
    /// Returns true if the input is compared with `lastOptimised`, which advances while the run continues.
    [[nodiscard]] bool isWholeRun() const { return wholeRun_; }
    [[nodiscard]] std::optional<StepIndex> pinnedBase() const { return pinnedBase_; }
    /// Returns None for the module's outline, and for a function that only the baseline has.
    [[nodiscard]] ValueId function() const;
    [[nodiscard]] ValueId block() const { return block_; }
    [[nodiscard]] ValueId value() const { return value_; }
    /// Returns the instructions that are highlighted with the value, such as those of its source line.
    [[nodiscard]] std::span<const ValueId> highlighted() const {
        return value_ == ValueId::None ? std::span<const ValueId>() : highlighted_;
    }

    /// The two sides of the comparison. Their ids are comparable only if they have the same trace.
    [[nodiscard]] ComparisonSide before() const;
    [[nodiscard]] ComparisonSide after() const { return {*trace_, step_, function_}; }
    /// Returns the title of a side, such as "step 12 (sroa)". Unless it is pinned, the earlier side is named
    /// after the last step that changed the function.
    [[nodiscard]] QString titleOf(const ComparisonSide &side) const;

    /// Returns the function's diff from `before` to `after`, computed on first use. Both sides use the ids of
    /// `trace`; lines that only the baseline has get foreign ids (analysis/diff/structure.h).
    [[nodiscard]] std::shared_ptr<const Comparison> comparison();
    /// Returns `comparison()` in readable form. The latest result is cached.
    [[nodiscard]] std::shared_ptr<const Comparison> comparison(ReadableOptions options);

    /// Returns the pinned baseline, or null. It is kept across edits, until another input is opened.
    [[nodiscard]] const Baseline *baseline() const { return runs_.baseline(); }
    /// Returns how the trace differs from the baseline. Null until the run has ended and the diff is ready.
    [[nodiscard]] const RunDiff *runDiff() const { return runs_.diff(); }
    /// Returns true while `runDiff` is being computed.
    [[nodiscard]] bool isBusy() const { return runs_.isBusy(); }
    /// Returns true if `before` is in the baseline. For the whole run, the sides are the two final results.
    [[nodiscard]] bool comparesRuns() const { return runs_.shownStep.has_value(); }
    /// Returns the mapping between the functions and globals of the two sides. Requires `comparesRuns()`.
    [[nodiscard]] StructureMatch &match() const { return runs_.match(*trace_, step_); }

    /// Pins a baseline, or unpins it if `baseline` is null.
    void setBaseline(std::shared_ptr<const Baseline> baseline);
    /// Compares the baseline's result with this run's, until the next move to a step or to the whole run.
    void compareResults();
    /// Compares the selected function with the baseline's function of this name, until another is selected.
    /// There must be a baseline. An empty name pairs functions by name again.
    void compareWithFunction(const std::string &name);
    [[nodiscard]] const std::string &againstFunction() const { return runs_.pair().inBaseline; }
    /// Sets whether spellings that changed between versions of LLVM are differences from the baseline.
    void setExactSpelling(bool isExact);
    /// Like `compareResults`, but compares the divergence's two steps.
    void compareAt(const Divergence &divergence);

    /// Returns why a step of the trace has been found wrong; empty if it has not.
    [[nodiscard]] std::string faultOf(StepIndex step) const;
    void markFault(const std::shared_ptr<const Trace> &trace, StepIndex step, std::string why);
    void clearFaults();

    void goTo(StepIndex step);
    /// Selects a step. If it does not concern the selected function, selects one that it changed or ran on.
    void reveal(StepIndex step);
    void showWholeRun();
    void pinBase(std::optional<StepIndex> base);
    /// Selects a function. A foreign id (a function that only the baseline has) starts comparing the runs.
    void setFunction(ValueId function);
    void focus(ValueId block, ValueId value, std::vector<ValueId> highlighted = {});

signals:
    /// Another trace is shown, so all earlier ids and step numbers are invalid.
    void traceReplaced();
    void traceGrew();
    /// The step, the base or the function has changed.
    void locationChanged();
    void focusChanged();
    void faultsChanged();
    /// The baseline has changed, or `runDiff` is ready. `runDiff` also changes with `traceReplaced`.
    void baselineChanged();
    /// Asks the view of the source to show a line, which may have no instruction.
    void sourceRequested(const irscope::SourcePosition &position);

private:
    void reset();
    void saveRerunTarget() { rerunTarget_ = {*this, document_.settings().pipeline}; }
    void syncWithRun();
    void switchToRun(const Run &run, std::optional<StepIndex> found);
    void findLastOptimised();
    /// Returns the step that stands for the whole run. Generated code is never compared with the input's IR.
    [[nodiscard]] StepIndex endOfWholeRun() const;
    void notifyLocationChanged();
    /// Returns true if runs were being compared.
    bool stopComparingRuns();
    void diffArrived();
    void setPair(FunctionPair pair);
    /// Sets the function. If it is another one, clears the block and the value, and returns true.
    bool changeFunction(ValueId function);

    Document &document_;
    std::shared_ptr<const Trace> trace_ = std::make_shared<Trace>();
    std::string source_; ///< The source text of the pipeline that made the trace.
    StepIndex reached_ = StepIndex::Input;
    StepIndex lastOptimised_ = StepIndex::Input;
    StepIndex step_ = StepIndex::Input;
    bool wholeRun_ = true;
    std::optional<StepIndex> pinnedBase_;
    ValueId function_{};
    ValueId block_{};
    ValueId value_{};
    std::vector<ValueId> highlighted_;
    std::weak_ptr<const Trace> faultyTrace_;
    std::map<StepIndex, std::string> faults_;
    RerunTarget rerunTarget_;
    std::shared_ptr<const Comparison> comparison_;
    struct {
        std::weak_ptr<const Comparison> source;
        ReadableOptions options;
        std::shared_ptr<const Comparison> result;
    } readable_;
    RunComparison runs_{[this] { diffArrived(); }};
};

/// Returns true if the step changed the function or, if `function` is None, changed anything.
[[nodiscard]] bool changes(const Step &step, ValueId function);
/// Returns true if the function is in the step's unit, or was changed by the step.
[[nodiscard]] bool concerns(const Step &step, ValueId function);

} // namespace irscope
