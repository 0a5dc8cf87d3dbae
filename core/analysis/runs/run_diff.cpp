#include "analysis/runs/run_diff.h"

#include "analysis/diff/structure.h"
#include "base/text.h"
#include "model/trace.h"

#include <algorithm>
#include <unordered_set>

namespace irscope {
namespace {

using Status = RunDiff::Status;

/// Comparisons of at least this many lines are cached, because they take longer than one display frame.
constexpr std::size_t longListing = 1500;

const Version *bodyOf(TraceSnapshot snapshot, ValueId id) {
    const Version *version = snapshot.trace.versionAt(id, snapshot.step);
    return version && version->kind == Version::Kind::Function ? version : nullptr;
}

void measure(RunDiff::FunctionDiff &functionDiff, Comparison comparison) {
    functionDiff.counts = comparison.counts;
    for (const Comparison::Entry &entry : comparison.entries) {
        const LineKind kind = comparison.lineOf(entry).kind;
        // Comments, attribute groups and closing lines only repeat what a header or a call says.
        const bool counts =
            kind != LineKind::Comment && kind != LineKind::Attributes && kind != LineKind::Closing;
        functionDiff.lines += counts && entry.mark != LineChange::Same && entry.mark != LineChange::MovedFrom;
    }
    if (comparison.differs) {
        functionDiff.lines = std::max(functionDiff.lines, 1);
        functionDiff.status = Status::Changed;
    }
    if (comparison.entries.size() >= longListing)
        functionDiff.comparison = std::make_shared<const Comparison>(std::move(comparison));
}

void keepIfLong(Divergence &divergence, const StructureMatch &results) {
    TraceSnapshot before = results.before();
    TraceSnapshot after = results.after();
    before.step = divergence.baselineStep;
    after.step = divergence.step;
    for (const Version *body :
         {bodyOf(before, results.idBefore(divergence.function)), bodyOf(after, divergence.function)})
        if (body && body->size >= longListing && !divergence.comparison)
            divergence.comparison = std::make_shared<const Comparison>(
                StructureMatch(before, after).compare(divergence.function));
}

RunDiff::FunctionDiff compareFunction(StructureMatch &match, ValueId id) {
    RunDiff::FunctionDiff functionDiff{id, match.idBefore(id)};
    const Version *before = bodyOf(match.before(), functionDiff.baselineId);
    const Version *after = bodyOf(match.after(), id);
    const auto &[owner, step, subject, isExact] = isForeign(id) ? match.before() : match.after();
    const ValueId idInOwner = isForeign(id) ? functionDiff.baselineId : id;
    functionDiff.name = owner.nameAt(idInOwner, step);
    if (const Version *version = owner.versionNear(idInOwner, step))
        functionDiff.demangled = owner[version->demangled];
    functionDiff.baselineSize = before ? int(before->size) : 0;
    functionDiff.size = after ? int(after->size) : 0;
    if ((before || after) && (!match.isSame(id) || std::size_t(functionDiff.size) >= longListing))
        measure(functionDiff, match.compare(id));
    if (!before != !after)
        functionDiff.status = after ? Status::OnlyInRun : Status::OnlyInBaseline;
    return functionDiff;
}

} // namespace

const RunDiff::FunctionDiff *RunDiff::find(ValueId id) const {
    const auto found = std::ranges::find(functionDiffs, id, &FunctionDiff::id);
    return found == functionDiffs.end() ? nullptr : &*found;
}

const RunDiff::FunctionDiff *RunDiff::find(const std::string &name) const {
    const auto found = std::ranges::find_if(functionDiffs, [&](const FunctionDiff &entry) {
        return entry.id != ValueId::None && !name.empty() && (entry.name == name || entry.demangled == name);
    });
    return found == functionDiffs.end() ? nullptr : &*found;
}

int RunDiff::functionsThatDiffer() const {
    return int(std::ranges::count_if(functionDiffs, &FunctionDiff::differs)) - module().differs();
}

std::vector<PassGap> gapsByPass(std::span<const RunDiff::FunctionDiff> functions, const Trace &baseline,
                                const Trace &run) {
    std::vector<PassGap> passes;
    for (const RunDiff::FunctionDiff &function : functions)
        for (const StepPair &pair : function.steps) {
            if (pair.gap == 0)
                continue;
            const std::string &name = passOf(pair, baseline, run);
            const auto known = std::ranges::find(passes, name, &PassGap::pass);
            PassGap &pass = known == passes.end() ? passes.emplace_back(PassGap{name}) : *known;
            pass.gap += pair.gap;
            pass.blame += pair.blame;
            if (!pass.widest || pair.blame > pass.widest->blame)
                std::tie(pass.widest, pass.function) = std::pair(&pair, &function);
        }
    std::ranges::sort(passes, [](const PassGap &a, const PassGap &b) {
        return std::tie(b.blame, a.pass) < std::tie(a.blame, b.pass);
    });
    return passes;
}

std::string describe(const StepPair &pair, const Trace &baseline, const Trace &run) {
    const auto effectOf = [](const StepPair::Side &side) {
        const int amount = std::abs(side.growth);
        return !side.isPresent ? std::string("does not run at this point")
               : !side.changes ? "changes nothing"
               : amount == 0   ? "rewrites code"
                               : (side.growth > 0 ? "adds " : "removes ") + counted(amount, "instruction");
    };
    const std::string &pass = passOf(pair, baseline, run);
    if (pass.empty())
        return "the input has " + std::to_string(pair.run.size) + " instructions, and the baseline's " +
               std::to_string(pair.baseline.size);
    return pass + ' ' + effectOf(pair.run) + ", and in the baseline it " + effectOf(pair.baseline);
}

const char *nameOf(RunDiff::Status status) {
    return std::array{"same", "changed", "added", "removed"}.at(number(status));
}

RunDiff compareRuns(TraceSnapshot baseline, TraceSnapshot run, const std::function<bool()> &isCancelled) {
    StructureMatch match(baseline, run);
    DivergenceFinder divergences(baseline, run, isCancelled);
    RunDiff diff{.ignoresSpelling = match.isNeutral()};
    const StepsByFunction baselineSteps({baseline.trace, endToCompare(baseline, run)});
    const StepsByFunction runSteps({run.trace, endToCompare(run, baseline)});
    for (StepIndex step = StepIndex::Input; step <= baseline.step; step = next(step))
        if (!baseline.trace[step].changed.empty())
            diff.baselineChanges.push_back(step);
    if (run.subject != ValueId::None && baseline.subject != ValueId::None) {
        RunDiff::FunctionDiff subject = compareFunction(match, run.subject);
        subject.divergence = divergences.ofFunction(baseline.subject, run.subject);
        if (subject.divergence)
            subject.steps = alignSteps(match, run.subject, baselineSteps, runSteps);
        diff.functionDiffs = {{.name = "[module]", .divergence = subject.divergence}, subject};
        return diff;
    }
    measure(diff.functionDiffs.emplace_back(
                RunDiff::FunctionDiff{.name = "[module]",
                                      .size = int(run.trace[run.step].moduleSize),
                                      .baselineSize = int(baseline.trace[baseline.step].moduleSize),
                                      .divergence = divergences.ofModule()}),
            match.compare(ValueId::None));

    std::vector<ValueId> functions = run.trace.functions();
    const std::unordered_set<ValueId> known(functions.begin(), functions.end());
    for (const ValueId id : baseline.trace.functions())
        if (bodyOf(baseline, id) && !known.contains(match.idAfter(id)))
            functions.push_back(match.idAfter(id));
    for (const ValueId id : functions) {
        if (isCancelled())
            break;
        RunDiff::FunctionDiff &functionDiff = diff.functionDiffs.emplace_back(compareFunction(match, id));
        if (diff.module().divergence)
            functionDiff.divergence = divergences.ofFunction(functionDiff.baselineId, id);
        if (functionDiff.divergence)
            functionDiff.steps = alignSteps(match, id, baselineSteps, runSteps);
    }
    for (RunDiff::FunctionDiff &functionDiff : diff.functionDiffs)
        if (functionDiff.divergence && !isCancelled())
            keepIfLong(*functionDiff.divergence, match);
    return diff;
}

} // namespace irscope
