/// The pinned baseline, and how the run that is shown differs from it.
#pragma once

#include "model/trace.h"

#include <functional>
#include <memory>

namespace irscope {

struct Baseline;
struct RunDiff;
template <class T>
class Job;
class StructureMatch;

/// The names of two functions that are compared with each other. Both are empty while functions pair by name.
struct FunctionPair {
    std::string inBaseline;
    std::string inRun;
    bool operator==(const FunctionPair &) const = default;
};

class RunComparison {
public:
    /// The event loop calls `diffArrived` whenever the diff that was started last is ready.
    explicit RunComparison(std::function<void()> diffArrived);
    ~RunComparison();

    [[nodiscard]] const Baseline *baseline() const { return baseline_.get(); }
    [[nodiscard]] const RunDiff *diff() const { return diff_.get(); }
    [[nodiscard]] bool isBusy() const { return compared_ && !result_; }
    /// Returns the mapping between the baseline at `shownStep` and `trace` at `step`.
    [[nodiscard]] StructureMatch &match(const Trace &trace, StepIndex step) const;

    /// Returns the old baseline, which must be kept until the views have stopped showing it.
    [[nodiscard]] std::shared_ptr<const Baseline> setBaseline(std::shared_ptr<const Baseline> baseline);
    [[nodiscard]] const FunctionPair &pair() const { return pair_; }
    /// Drops the diff, which must then be started again. A new baseline clears the pair.
    void setPair(FunctionPair pair);
    /// Sets whether spellings of other versions of LLVM count. Drops the diff, as `setPair` does.
    void setExact(bool isExact);
    /// Starts comparing a finished run at `step` with the baseline at `inBaseline`, on another thread, unless
    /// that has been done. There must be a baseline.
    void startDiff(const std::shared_ptr<const Trace> &trace, StepIndex step, StepIndex inBaseline);
    /// If the diff that was started last is of `trace`, makes it `diff` and returns true.
    bool adoptDiffOf(const Trace &trace);
    /// Drops what refers to the old trace, because `trace` is shown from now on.
    void switchTo(const Trace &trace);

    /// The step of the baseline that the views show; nothing while they compare two steps of one run.
    std::optional<StepIndex> shownStep;

private:
    std::function<void()> diffArrived_;
    std::shared_ptr<const Baseline> baseline_;
    FunctionPair pair_;
    bool isExact_ = false;
    mutable std::unique_ptr<StructureMatch> match_;
    std::unique_ptr<Job<std::shared_ptr<const RunDiff>>> job_;
    std::shared_ptr<const Trace> compared_; ///< The run of the diff that was started last.
    std::shared_ptr<const RunDiff> result_; ///< That diff; null until it is ready.
    std::shared_ptr<const RunDiff> diff_;
};

/// Frees a large trace or diff on another thread, since that would block the GUI thread.
void freeInBackground(std::shared_ptr<const void> old);

} // namespace irscope
