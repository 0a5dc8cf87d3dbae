/// `irscope-cli diff`: prints what a range of steps changed, or how two files differ.
#include "analysis/diff/readable.h"
#include "analysis/diff/structure.h"
#include "command.h"
#include "output.h"
#include "two_runs.h"

namespace irscope::cli {
namespace {

struct DiffOptions {
    std::string second;
    std::optional<std::uint32_t> from;
    bool readable = false;
    bool isExact = false;
    std::optional<std::string> againstFunction;
};

/// The JSON result: instructions grouped by kind of change, and all other lines that differ.
struct ChangeLists {
    QJsonArray added, removed, moved, changed, other;

    void add(const Comparison &comparison) {
        const auto lineText = [](const Listing &listing, int line) {
            return line < 0 ? QJsonValue() : text(flattened(listing.lines[line].text));
        };
        for (const Comparison::Entry &entry : comparison.entries) {
            if (entry.mark == LineChange::Same || entry.mark == LineChange::MovedFrom)
                continue;
            const QJsonValue before = lineText(comparison.before, entry.before);
            const QJsonValue after = lineText(comparison.after, entry.after);
            const QJsonObject both{{"before", before}, {"after", after}};
            if (comparison.lineOf(entry).kind != LineKind::Instruction) {
                other.append(both);
                continue;
            }
            if (entry.textChanged)
                changed.append(both);
            if (entry.mark != LineChange::Changed)
                (entry.mark == LineChange::Added     ? added
                 : entry.mark == LineChange::Removed ? removed
                                                     : moved)
                    .append(after.isNull() ? before : after);
        }
    }
};

void print(const Comparison &comparison, const Terminal &terminal) {
    const std::string counts = countsText(comparison.counts);
    std::cout << terminal(Style::Bold, "=== " + comparison.after.name)
              << terminal(Style::Faint, counts.empty() ? "" : "  " + counts) << '\n';

    const std::vector<Row> rows = unifiedRows(comparison);
    const std::vector<Fold> folds = foldsOf(rows);
    auto fold = folds.begin();
    for (int i = 0; i < std::ssize(rows); ++i) {
        if (fold != folds.end() && fold->first == i) {
            std::cout << terminal(Style::Faint, "  ... " + std::to_string(fold->count) + " unchanged lines")
                      << '\n';
            i += fold++->count - 1;
        } else {
            std::cout << signOf(rows[i].left.mark) << ' ' << terminal.code(rows[i].left) << '\n';
        }
    }
}

std::vector<Comparison> compareSteps(const Invocation &invocation, StepIndex from) {
    const Trace &trace = invocation.trace();
    const StepIndex to = invocation.step();
    if (invocation.function() != ValueId::None)
        return {compare(trace, invocation.function(), from, to)};
    std::vector<Comparison> comparisons = {compare(listGlobals({trace, from}), listGlobals({trace, to}))};
    for (const ValueId function : functionsChanged(trace, from, to))
        comparisons.push_back(compare(trace, function, from, to));
    return comparisons;
}

Result<std::vector<Comparison>> compareFiles(const Options &options, const DiffOptions &own) {
    if (own.from)
        return Failure{"two files are compared after one step, so they take no --from", Failure::Kind::Usage};
    Result<TwoRuns> runs = runTwoFiles(options, own.second);
    if (!runs || runs->runFailure)
        return runs ? *runs->runFailure : runs.failure();
    runs->isExact = own.isExact;
    const RunDiff diff = compareRuns(runs->baseline(), runs->run());
    if (diff.ignoresSpelling && !options.json)
        warn(spellingNote);
    const Result<std::vector<RunDiff::FunctionDiff>> functions = selectDiffs(diff, options.function);
    if (!functions)
        return functions.failure();
    StructureMatch match(runs->baseline(), runs->run());
    std::vector<Comparison> comparisons;
    for (const RunDiff::FunctionDiff &entry : *functions)
        if (entry.differs())
            comparisons.push_back(entry.comparison ? *entry.comparison : match.compare(entry.id));
    return comparisons;
}

Result<std::vector<Comparison>> compareFunctions(const Options &options, const DiffOptions &own) {
    if (own.from)
        return Failure{"--against-function compares two functions after one step, so it takes no --from",
                       Failure::Kind::Usage};
    Result<TwoRuns> runs = own.second.empty() ? runOnce(options) : runTwoFiles(options, own.second);
    if (!runs || runs->runFailure)
        return runs ? *runs->runFailure : runs.failure();
    if (const std::optional<Failure> failure = pairFunctions(*runs, options.function, *own.againstFunction))
        return *failure;
    runs->isExact = own.isExact;
    return std::vector{StructureMatch(runs->baseline(), runs->run()).compare(runs->subject)};
}

Result<std::vector<Comparison>> comparisonsFor(Invocation &invocation, const DiffOptions &own) {
    if (own.againstFunction)
        return compareFunctions(invocation.options, own);
    if (!own.second.empty())
        return compareFiles(invocation.options, own);
    if (const std::optional<Failure> failure = invocation.record())
        return *failure;
    const Result<StepIndex> base = invocation.base(own.from);
    if (!base)
        return base.failure();
    return compareSteps(invocation, *base);
}

/// Returns the message for an empty diff. Most steps change nothing, so it says how to find those that do.
std::string noDifference(const Invocation &invocation, const DiffOptions &own) {
    const StepIndex step = invocation.step();
    const Trace &trace = invocation.trace();
    if (step == StepIndex::Input || *invocation.base(own.from) != previous(step) ||
        !trace[step].changed.empty())
        return "No difference.";
    return "No difference: step " + std::to_string(number(step)) + " (" + trace[trace[step].start.pass] +
           ") changed nothing. `irscope-cli steps` lists the steps that did.";
}

int diff(Invocation &invocation, const DiffOptions &own) {
    Result<std::vector<Comparison>> comparisons = comparisonsFor(invocation, own);
    if (!comparisons)
        return invocation.fail(comparisons.failure());
    std::erase_if(*comparisons, [](const Comparison &comparison) { return !comparison.differs; });

    const Terminal terminal = invocation.terminal();
    ChangeLists all;
    QJsonArray functions;
    for (Comparison &comparison : *comparisons) {
        functions.append(text(comparison.after.name));
        if (own.readable)
            comparison = readable(comparison, ReadableOptions::all());
        if (invocation.options.json)
            all.add(comparison);
        else
            print(comparison, terminal);
    }
    if (!invocation.options.json && comparisons->empty())
        std::cout << terminal(Style::Faint, noDifference(invocation, own)) << '\n';
    return invocation.finish({{"added", all.added},
                              {"removed", all.removed},
                              {"moved", all.moved},
                              {"changed", all.changed},
                              {"other", all.other},
                              {"parts", functions}});
}

} // namespace

void declareDiff(Command &command) {
    DiffOptions &own = command.define(
        "diff", diff, "Show what a step, several steps or the whole run did, or compare two files",
        "  irscope-cli diff a.c --step 40\n"
        "  irscope-cli diff a.c --from 10 --step 40 --function main\n"
        "  irscope-cli diff old.ll new.ll");
    command.addText("SECOND", own.second, "",
                    "Another file; both then run no passes unless --passes is given");
    command.addFrom(own.from);
    command.addText("--against-function", own.againstFunction, "NAME",
                    "Show how --function differs from this function");
    command.addFlag("--exact", own.isExact, exactHelp);
    command.addFlag("--readable", own.readable,
                    "Print as the window does: short names, stable labels, and only the attributes and "
                    "metadata that changed");
}

} // namespace irscope::cli
