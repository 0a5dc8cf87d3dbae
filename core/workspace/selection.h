/// The user's place, which all views share: a trace, a step, a function, and a block and value in it.
///
/// During a rerun the old trace stays on show until the new one has reached the same place.
#pragma once

#include "analysis/diff/comparison.h"
#include "document/document.h"

#include <span>

namespace irscope {

struct Baseline;
struct Divergence;
struct RunDiff;
class DiffJob;
class StructureMatch;

/// One of the two states that the views compare.
struct ComparisonSide {
    const Trace &trace;
    StepIndex step{};
    ValueId function{}; ///< By that trace's id. If the trace never had it, one that names nothing there.
    bool isBaseline = false;
};

class Selection : public QObject {
    Q_OBJECT

public:
    explicit Selection(Document &document);
    ~Selection() override;

    [[nodiscard]] const Trace &trace() const { return *trace_; }
    /// Whether the trace is that of the document as it is now.
    [[nodiscard]] bool isCurrent() const;
    /// Whether the nodes that the steps name are those of this tree, as they are through edits of it.
    [[nodiscard]] bool hasNodesOf(const Pipeline &pipeline) const { return pipeline.source == source_; }
    /// The last step that can be shown so far.
    [[nodiscard]] StepIndex reached() const { return reached_; }

    [[nodiscard]] StepIndex step() const { return step_; }
    /// The step that `step` is compared with: the pinned one, the input for the whole run, or else the one
    /// before.
    [[nodiscard]] StepIndex base() const;
    /// The whole run compares the input with the last step, and follows a run that is still going.
    [[nodiscard]] bool isWholeRun() const { return wholeRun_; }
    [[nodiscard]] std::optional<StepIndex> pinnedBase() const { return pinnedBase_; }
    /// None stands for the module's outline, and for a function that only the baseline has.
    [[nodiscard]] ValueId function() const;
    [[nodiscard]] ValueId block() const { return block_; }
    [[nodiscard]] ValueId value() const { return value_; }
    /// Further instructions that go with the value, such as all those of its source line.
    [[nodiscard]] std::span<const ValueId> highlighted() const {
        return value_ == ValueId::None ? std::span<const ValueId>() : highlighted_;
    }

    /// The two sides share ids only if they share their trace.
    [[nodiscard]] ComparisonSide before() const;
    [[nodiscard]] ComparisonSide after() const { return {*trace_, step_, function_}; }
    /// What to call them, such as "step 12 (sroa)".
    [[nodiscard]] QString titleOf(const ComparisonSide &side) const;

    /// The function from `before` to `after`, worked out when it is first asked for. Both of its sides bear
    /// the ids of `trace`, and lines that only the baseline has bear foreign ones (diff/structure.h).
    [[nodiscard]] std::shared_ptr<const Comparison> comparison();

    /// Null if none is pinned. It lasts through every edit, until another input is opened.
    [[nodiscard]] const Baseline *baseline() const { return baseline_.get(); }
    /// How the trace differs from the baseline. Null until its run has ended and that has been worked out.
    [[nodiscard]] const RunDiff *runDiff() const { return runDiff_.get(); }
    /// Whether that is being worked out.
    [[nodiscard]] bool isBusy() const;
    /// Whether `before` is the baseline. For the whole run, the sides are the two results.
    [[nodiscard]] bool comparesRuns() const { return comparesRuns_; }
    /// Which function or global of `before` is which of `after`. Only while runs are compared.
    [[nodiscard]] StructureMatch &match() const;

    /// Null unpins it.
    void setBaseline(std::shared_ptr<const Baseline> baseline);
    /// Compares the baseline's result with this run's, until the next move to a step or to the whole run.
    void compareResults();
    /// The same for the two states in which the runs first differ.
    void compareAt(const Divergence &divergence);

    void goTo(StepIndex step);
    /// Goes to a step, and to something that it changed or ran on unless it concerns the function already.
    void reveal(StepIndex step);
    void showWholeRun();
    void pinBase(std::optional<StepIndex> base);
    /// With a foreign id, which is that of a function that only the baseline has, it compares the runs.
    void setFunction(ValueId function);
    void focus(ValueId block, ValueId value, std::vector<ValueId> highlighted = {});

signals:
    /// Ids and step numbers from before mean nothing now.
    void traceReplaced();
    void traceGrew();
    /// The step, the base or the function is another.
    void locationChanged();
    void focusChanged();
    /// The baseline is another, or `runDiff` has arrived. That also changes whenever the trace is replaced.
    void baselineChanged();

private:
    /// The place in words that mean something in another run.
    struct RerunTarget {
        /// The step, then the nearest ones that changed the function, in case it does not happen again.
        std::vector<StepKey> steps;
        StepKey sought; ///< The first of them, with its occurrence counted down as the search goes on.
        StepIndex searched = StepIndex::Input;
    };

    void reset();
    void saveRerunTarget();
    void follow();
    void adopt(const Run &run, std::optional<StepIndex> found);
    void moved();
    /// Gives whether runs were compared.
    bool stopComparingRuns();
    void startDiff(const std::shared_ptr<const Trace> &trace, StepIndex reached);
    void diffArrived();
    [[nodiscard]] ValueId firstFunction() const;

    Document &document_;
    std::shared_ptr<const Trace> trace_ = std::make_shared<Trace>();
    std::string source_; ///< Of the pipeline that made the trace.
    StepIndex reached_ = StepIndex::Input;
    StepIndex step_ = StepIndex::Input;
    bool wholeRun_ = true;
    std::optional<StepIndex> pinnedBase_;
    ValueId function_{};
    ValueId block_{};
    ValueId value_{};
    std::vector<ValueId> highlighted_;
    RerunTarget rerunTarget_;
    std::shared_ptr<const Comparison> comparison_;

    std::shared_ptr<const Baseline> baseline_;
    bool comparesRuns_ = false;
    StepIndex baselineStep_{};
    mutable std::unique_ptr<StructureMatch> match_;
    std::unique_ptr<DiffJob> job_;
    std::shared_ptr<const RunDiff> runDiff_;
};

/// Whether a step changed the function; for no function, whether it changed anything.
[[nodiscard]] bool changes(const Step &step, ValueId function);
/// Whether the function is in the step's unit, or was changed by it.
[[nodiscard]] bool concerns(const Step &step, ValueId function);

} // namespace irscope
