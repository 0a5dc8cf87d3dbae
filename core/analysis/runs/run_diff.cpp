#include "analysis/runs/run_diff.h"

#include "analysis/diff/structure.h"
#include "model/trace.h"

#include <algorithm>
#include <unordered_set>

namespace irscope {
namespace {

using Verdict = RunDiff::Status;

/// From this many lines on, comparing takes longer than a frame.
constexpr std::size_t longListing = 1500;

const Version *bodyOf(TraceSnapshot moment, ValueId id) {
    const Version *version = moment.trace.versionAt(id, moment.step);
    return version && version->kind == Version::Kind::Function ? version : nullptr;
}

void measure(RunDiff::FunctionDiff &part, Comparison comparison) {
    part.counts = comparison.counts;
    for (const Comparison::Entry &entry : comparison.entries) {
        const LineKind kind = comparison.lineOf(entry).kind;
        // The others only repeat what a header or a call says.
        const bool counts =
            kind != LineKind::Comment && kind != LineKind::Attributes && kind != LineKind::Closing;
        part.lines += counts && entry.mark != LineChange::Same && entry.mark != LineChange::MovedFrom;
    }
    if (comparison.differs) {
        part.lines = std::max(part.lines, 1);
        part.status = Verdict::Changed;
    }
    if (comparison.entries.size() >= longListing)
        part.comparison = std::make_shared<const Comparison>(std::move(comparison));
}

void keepIfLong(Divergence &divergence, const StructureMatch &results) {
    const TraceSnapshot before{results.before().trace, divergence.baselineStep};
    const TraceSnapshot after{results.after().trace, divergence.step};
    for (const Version *body :
         {bodyOf(before, results.idBefore(divergence.function)), bodyOf(after, divergence.function)})
        if (body && body->size >= longListing && !divergence.comparison)
            divergence.comparison = std::make_shared<const Comparison>(
                StructureMatch(before, after).compare(divergence.function));
}

RunDiff::FunctionDiff compareFunction(StructureMatch &match, ValueId id) {
    RunDiff::FunctionDiff part{id, match.idBefore(id)};
    const Version *before = bodyOf(match.before(), part.baselineId);
    const Version *after = bodyOf(match.after(), id);
    const auto &[home, step] = isForeign(id) ? match.before() : match.after();
    const ValueId atHome = isForeign(id) ? part.baselineId : id;
    part.name = home.nameAt(atHome, step);
    if (const Version *version = home.versionNear(atHome, step))
        part.demangled = home[version->demangled];
    part.baselineSize = before ? int(before->size) : 0;
    part.size = after ? int(after->size) : 0;
    if ((before || after) && (!match.isSame(id) || std::size_t(part.size) >= longListing))
        measure(part, match.compare(id));
    if (!before != !after)
        part.status = after ? Verdict::OnlyInRun : Verdict::OnlyInBaseline;
    return part;
}

} // namespace

const RunDiff::FunctionDiff *RunDiff::find(ValueId id) const {
    const auto found = std::ranges::find(functionDiffs, id, &FunctionDiff::id);
    return found == functionDiffs.end() ? nullptr : &*found;
}

const RunDiff::FunctionDiff *RunDiff::find(const std::string &name) const {
    const auto found = std::ranges::find_if(functionDiffs, [&](const FunctionDiff &part) {
        return part.id != ValueId::None && !name.empty() && (part.name == name || part.demangled == name);
    });
    return found == functionDiffs.end() ? nullptr : &*found;
}

int RunDiff::functionsThatDiffer() const {
    return int(std::ranges::count_if(functionDiffs, &FunctionDiff::differs)) - module().differs();
}

const char *nameOf(RunDiff::Status verdict) {
    static constexpr const char *names[] = {"same", "changed", "added", "removed"};
    return names[number(verdict)];
}

RunDiff compareRuns(TraceSnapshot baseline, TraceSnapshot run, const std::function<bool()> &isCancelled) {
    StructureMatch match(baseline, run);
    DivergenceFinder divergences(baseline, run, isCancelled);
    RunDiff diff;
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
        RunDiff::FunctionDiff &part = diff.functionDiffs.emplace_back(compareFunction(match, id));
        if (diff.module().divergence)
            part.divergence = divergences.ofFunction(part.baselineId, id);
    }
    for (RunDiff::FunctionDiff &part : diff.functionDiffs)
        if (part.divergence && !isCancelled())
            keepIfLong(*part.divergence, match);
    for (StepIndex step = StepIndex::Input; step <= baseline.step; step = next(step))
        if (!baseline.trace[step].changed.empty())
            diff.baselineChanges.push_back(step);
    return diff;
}

} // namespace irscope
