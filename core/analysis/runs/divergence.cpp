#include "analysis/runs/divergence.h"

#include "analysis/diff/structure.h"
#include "base/hash.h"
#include "model/trace.h"

#include <algorithm>

namespace irscope {
namespace {

using Cause = Divergence::Cause;

/// How many of the baseline's steps, starting at its change, are searched for in the run. The run may have
/// omitted several in a row.
constexpr std::uint32_t stepsSought = 8;

} // namespace

std::string describe(const Divergence &divergence, const Trace &baseline, const Trace &run) {
    if (divergence.cause == Cause::Input)
        return "the inputs differ";
    if (divergence.cause == Cause::Run)
        return run[run[divergence.step].start.pass] + " made a change that the baseline did not";
    const StepIndex change = *divergence.baselineChange;
    const std::string theirs = "the baseline's step " + std::to_string(number(change)) + " (" +
                               baseline[baseline[change].start.pass] + ")";
    return divergence.cause == Cause::Baseline
               ? theirs + " made a change that this run did not"
               : run[run[divergence.step].start.pass] + " made another change than " + theirs;
}

std::optional<DivergenceFinder::Change> DivergenceFinder::ChangeSequence::changeFrom(StepIndex step,
                                                                                     ValueId function) {
    const Trace &trace = end.trace;
    const auto hashAt = [&](ValueId id, StepIndex at) { return hasher_.of(trace.versionAt(id, at)); };
    const auto isChange = [&](ValueId id, StepIndex at) {
        return hashAt(id, at) != (at == StepIndex::Input ? 0 : hashAt(id, previous(at)));
    };
    if (function != ValueId::None) {
        if (step == StepIndex::Input)
            return Change{step, hashAt(function, step)};
        const std::span<const Trace::Change> history = trace.history(function);
        for (auto at = std::ranges::lower_bound(history, step, {}, &Trace::Change::step);
             at != history.end() && at->step <= end.step; ++at)
            if (isChange(function, at->step))
                return Change{at->step, hashAt(function, at->step)};
        return std::nullopt;
    }
    for (; step <= end.step; step = next(step)) {
        std::uint64_t sum = 0; // A sum does not depend on the recording order.
        for (const ValueId id : trace[step].changed)
            if (isChange(id, step))
                sum += Hash().add(hasher_.symbolOf(id)).add(hashAt(id, step)).value();
        if (sum != 0 || step == StepIndex::Input)
            return Change{step, sum};
    }
    return std::nullopt;
}

std::uint64_t DivergenceFinder::ChangeSequence::passAndUnitHash(StepIndex step) const {
    const StepStart &start = end.trace[step].start;
    const bool isOnSubject = std::ranges::count(start.functions, end.subject) > 0;
    return Hash().add(end.trace[start.pass]).add(isOnSubject ? "" : end.trace[start.unit]).value();
}

std::span<const StepIndex> DivergenceFinder::ChangeSequence::stepsWithPassAndUnit(std::uint64_t key,
                                                                                  StepIndex step) {
    if (steps_.empty())
        for (StepIndex index{1}; index <= end.step; index = next(index))
            steps_[passAndUnitHash(index)].push_back(index);
    const std::vector<StepIndex> &all = steps_[key];
    return {std::ranges::upper_bound(all, step), all.end()};
}

DivergenceFinder::DivergenceFinder(TraceSnapshot baseline, TraceSnapshot run,
                                   std::function<bool()> isCancelled)
    : baseline_(baseline, ignoresSpelling(baseline, run)), run_(run, ignoresSpelling(baseline, run)),
      isCancelled_(std::move(isCancelled)) {}

std::optional<Divergence> DivergenceFinder::ofModule() {
    std::optional<Divergence> divergence = ofFunction(ValueId::None, ValueId::None);
    if (divergence)
        divergence->function = functionAt(*divergence);
    return divergence;
}

std::optional<Divergence> DivergenceFinder::ofFunction(ValueId inBaseline, ValueId inRun) {
    if (&baseline_.end.trace == &run_.end.trace && baseline_.end.step == run_.end.step &&
        baseline_.end.subject == run_.end.subject)
        return std::nullopt;
    // The next step to examine in each run, after the changes that they have in common.
    StepIndex baselineFrom = StepIndex::Input;
    StepIndex from = StepIndex::Input;
    while (!isCancelled_()) {
        const std::optional<Change> theirs = baseline_.changeFrom(baselineFrom, inBaseline);
        const std::optional<Change> own = run_.changeFrom(from, inRun);
        if (!theirs && !own)
            break;
        if (theirs && own && theirs->hash == own->hash) {
            baselineFrom = next(theirs->step);
            from = next(own->step);
            continue;
        }
        Divergence divergence{.function = inRun};
        if (own)
            divergence.change = own->step;
        if (theirs)
            divergence.baselineChange = theirs->step;
        if (from != StepIndex::Input)
            findStep(divergence, previous(baselineFrom), previous(from));
        return divergence;
    }
    return std::nullopt;
}

void DivergenceFinder::findStep(Divergence &divergence, StepIndex baselineAgreed, StepIndex agreed) {
    const std::optional<StepIndex> &own = divergence.change;
    const std::optional<StepIndex> &theirs = divergence.baselineChange;
    divergence.step = own.value_or(run_.end.step);
    divergence.baselineStep = theirs.value_or(baselineAgreed);
    divergence.cause = !theirs ? Cause::Run : !own ? Cause::Baseline : Cause::Both;
    if (!theirs)
        return;

    // After the last common change, the n-th step of a pass on a unit matches the n-th in the other run.
    const auto counterpartOf = [&](StepIndex step) {
        const std::uint64_t key = baseline_.passAndUnitHash(step);
        const std::span<const StepIndex> inBaseline = baseline_.stepsWithPassAndUnit(key, baselineAgreed);
        const std::span<const StepIndex> inRun = run_.stepsWithPassAndUnit(key, agreed);
        const std::size_t n = std::ranges::lower_bound(inBaseline, step) - inBaseline.begin();
        return n < inRun.size() ? inRun[n] : lastStep;
    };
    StepIndex sought = *theirs;
    const StepIndex last = std::min(StepIndex{number(*theirs) + stepsSought - 1}, baseline_.end.step);
    for (StepIndex step = next(*theirs); step <= last; step = next(step))
        if (counterpartOf(step) < counterpartOf(sought))
            sought = step;
    const StepIndex counterpart = counterpartOf(sought);
    if (counterpart <= divergence.step) {
        divergence.step = counterpart;
        if (counterpart == own)
            divergence.baselineStep = sought;
        if (counterpart != own || sought != *theirs)
            divergence.cause = Cause::Baseline;
    } else if (own && counterpartOf(*theirs) != lastStep) {
        // The baseline's step is still to come in the run.
        divergence.cause = Cause::Run;
        divergence.baselineStep = baselineAgreed;
    }
}

ValueId DivergenceFinder::functionAt(const Divergence &divergence) const {
    const Trace &baseline = baseline_.end.trace;
    const Trace &run = run_.end.trace;
    StructureMatch match(
        {.trace = baseline, .step = divergence.baselineStep, .isExact = baseline_.end.isExact},
        {.trace = run, .step = divergence.step, .isExact = run_.end.isExact});
    if (divergence.cause != Cause::Baseline)
        for (const ValueId id : run[divergence.step].changed)
            if (run.isFunctionAround(id, divergence.step) && !match.isSame(id))
                return id;
    if (divergence.cause != Cause::Run)
        for (const ValueId id : baseline[*divergence.baselineChange].changed)
            if (baseline.isFunctionAround(id, *divergence.baselineChange) && !match.isSame(match.idAfter(id)))
                return match.idAfter(id);
    return ValueId::None;
}

} // namespace irscope
