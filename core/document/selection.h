/// The user's place, which all views share: a trace, a step, a function, and a block and value in it.
///
/// During a rerun the old trace stays on show until the new one has reached the same place.
#pragma once

#include "diff/comparison.h"
#include "document/document.h"

namespace irscope {

/// One of the two states that the views compare.
struct Side {
    const Trace &trace;
    StepIndex step{};
    ValueId function{}; ///< By that trace's id.
};

class Selection : public QObject {
    Q_OBJECT

public:
    explicit Selection(Document &document);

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
    /// None stands for the module's outline.
    [[nodiscard]] ValueId function() const { return function_; }
    [[nodiscard]] ValueId block() const { return block_; }
    [[nodiscard]] ValueId value() const { return value_; }

    /// The two sides share ids only if they share their trace.
    [[nodiscard]] Side before() const;
    [[nodiscard]] Side after() const { return {*trace_, step_, function_}; }
    /// What to call them, such as "step 12 (sroa)".
    [[nodiscard]] QString titleOf(const Side &side) const;

    /// The function from `base` to `step`, worked out when it is first asked for.
    [[nodiscard]] std::shared_ptr<const Comparison> comparison();

    void goTo(StepIndex step);
    /// Goes to a step, and to something that it changed or ran on unless it concerns the function already.
    void reveal(StepIndex step);
    void showWholeRun();
    void pinBase(std::optional<StepIndex> base);
    void setFunction(ValueId function);
    void focus(ValueId block, ValueId value);

signals:
    /// Ids and step numbers from before mean nothing now.
    void traceReplaced();
    void traceGrew();
    /// The step, the base or the function is another.
    void placeChanged();
    void focusChanged();

private:
    /// The place in words that mean something in another run.
    struct Bookmark {
        /// The step, then the nearest ones that changed the function, in case it does not happen again.
        std::vector<StepKey> steps;
        StepKey sought; ///< The first of them, with its occurrence counted down as the search goes on.
        StepIndex searched = StepIndex::Input;
    };

    void reset();
    void bookmark();
    void follow();
    void adopt(const Run &run, std::optional<StepIndex> found);
    void moved();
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
    Bookmark bookmark_;
    std::shared_ptr<const Comparison> comparison_;
};

/// Whether a step changed the function; for no function, whether it changed anything.
[[nodiscard]] bool changes(const Step &step, ValueId function);
/// Whether the function is in the step's unit, or was changed by it.
[[nodiscard]] bool concerns(const Step &step, ValueId function);

} // namespace irscope
