/// `irscope-cli compare`: finds where two runs diverge, and which functions differ at the end.
#include "analysis/diff/structure.h"
#include "analysis/history/totals.h"
#include "command.h"
#include "output.h"
#include "two_runs.h"
#include "workspace/baseline_setup.h"

namespace irscope::cli {
namespace {

using FunctionDiff = RunDiff::FunctionDiff;

struct CompareOptions {
    std::optional<std::string> against;
    std::optional<std::string> second;
    std::optional<std::string> againstFunction;
};

QJsonValue stepOf(const Trace &trace, std::optional<StepIndex> index) {
    return index && *index != StepIndex::Input ? withStep({}, trace, *index, "index") : QJsonValue();
}

QJsonValue firstDivergenceOf(const FunctionDiff &entry) {
    return entry.divergence ? QJsonValue(qint64(number(entry.divergence->step))) : QJsonValue();
}

/// Returns the name of the function in which the runs diverge; empty if only globals differ there.
std::string functionAt(const Divergence &divergence, const TwoRuns &runs) {
    return isForeign(divergence.function)
               ? runs.baselineTrace->nameAt(foreignIdOf(divergence.function), divergence.baselineStep)
               : runs.trace->nameAt(divergence.function, divergence.step);
}

QJsonValue divergenceOf(const FunctionDiff &entry, const TwoRuns &runs) {
    if (!entry.divergence)
        return {};
    static constexpr const char *causes[] = {"input", "baseline", "run", "both"};
    const Divergence &divergence = *entry.divergence;
    return QJsonObject{{"cause", causes[number(divergence.cause)]},
                       {"function", textOrNull(functionAt(divergence, runs))},
                       {"next_change", stepOf(*runs.trace, divergence.change)},
                       {"baseline_next_change", stepOf(*runs.baselineTrace, divergence.baselineChange)}};
}

/// The instructions that one pass has gained or lost on each side.
struct PassGrowth {
    std::string pass;
    std::int64_t inRun = 0;
    std::int64_t inBaseline = 0;
};

std::vector<PassGrowth> growthByPass(const FunctionDiff &entry, const TwoRuns &runs) {
    std::vector<PassGrowth> passes;
    const auto add = [&](TraceSnapshot side, ValueId function, std::int64_t PassGrowth::*growth) {
        Totals totals(function);
        totals.extend(side.trace, side.step);
        for (const PassTotal &total : totals.passes()) {
            const auto known = std::ranges::find(passes, side.trace[total.pass], &PassGrowth::pass);
            if (total.changes > 0)
                (known == passes.end() ? passes.emplace_back(PassGrowth{side.trace[total.pass]}) : *known).*
                    growth = total.growth;
        }
    };
    add(runs.run(), entry.id, &PassGrowth::inRun);
    add(runs.baseline(), entry.baselineId, &PassGrowth::inBaseline);
    return passes;
}

/// Returns the JSON result. The top-level divergence comes from the first diff: the module, or --function.
QJsonObject jsonOf(const std::vector<FunctionDiff> &diffs, const TwoRuns &runs) {
    QJsonArray names;
    QJsonArray details;
    for (const FunctionDiff &entry : diffs) {
        if (entry.id == ValueId::None || !entry.differs())
            continue;
        names.append(text(entry.name));
        details.append(QJsonObject{{"name", names.last()},
                                   {"status", nameOf(entry.status)},
                                   {"size", entry.size},
                                   {"baseline_size", entry.baselineSize},
                                   {"added", entry.counts.added},
                                   {"removed", entry.counts.removed},
                                   {"changed", entry.counts.changed},
                                   {"moved", entry.counts.moved},
                                   {"first_divergence", firstDivergenceOf(entry)}});
    }
    const FunctionDiff &first = diffs.front();
    QJsonArray passes;
    for (const auto &[pass, inRun, inBaseline] : growthByPass(first, runs))
        passes.append(QJsonObject{{"pass", text(pass)},
                                  {"instructions", qint64{inRun}},
                                  {"baseline_instructions", qint64{inBaseline}}});
    return {{"first_divergence", firstDivergenceOf(first)},
            {"divergence", divergenceOf(first, runs)},
            {"functions", names},
            {"details", details},
            {"passes", passes},
            {"globals_differ", first.id == ValueId::None ? QJsonValue(first.differs()) : QJsonValue()}};
}

std::string summaryOf(const FunctionDiff &entry) {
    if (entry.status != RunDiff::Status::Changed)
        return entry.status == RunDiff::Status::OnlyInRun ? "only in this run" : "only in the baseline";
    if (std::string summary = countsText(entry.counts); !summary.empty())
        return summary;
    return std::to_string(entry.lines) + (entry.lines == 1 ? " line" : " lines") +
           (entry.id == ValueId::None ? " outside functions" : " other than instructions");
}

void print(const std::vector<FunctionDiff> &diffs, const TwoRuns &runs, const Terminal &terminal) {
    if (const std::optional<Divergence> &divergence = diffs.front().divergence) {
        const std::string function = functionAt(*divergence, runs);
        const bool namesFunction = !function.empty() && divergence->cause != Divergence::Cause::Input;
        std::cout << terminal(Style::Bold, "First divergence: step " +
                                               std::to_string(number(divergence->step)) +
                                               (namesFunction ? ", in " + function : ""))
                  << "\n  " << printable(describe(*divergence, *runs.baselineTrace, *runs.trace)) << '\n';
    } else {
        std::cout << terminal(Style::Bold, "No divergence") << '\n';
    }
    if (std::ranges::none_of(diffs, &FunctionDiff::differs)) {
        std::cout << terminal(Style::Faint, "The results are the same.") << '\n';
        return;
    }
    std::cout << '\n' << terminal(Style::Faint, "baseline  this run  function") << '\n';
    for (const FunctionDiff &entry : diffs)
        if (entry.differs())
            std::cout << std::setw(8) << entry.baselineSize << std::setw(10) << entry.size << "  "
                      << terminal(Style::Bold, entry.name) << "  " << terminal(Style::Faint, summaryOf(entry))
                      << '\n';
    if (runs.subject == ValueId::None)
        return;
    std::cout << '\n'
              << terminal(Style::Faint, "baseline  this run  instructions gained or lost, by pass") << '\n';
    for (const auto &[pass, inRun, inBaseline] : growthByPass(diffs.front(), runs))
        if (inRun != inBaseline)
            std::cout << std::showpos << std::setw(8) << inBaseline << std::setw(10) << inRun
                      << std::noshowpos << "  " << printable(pass) << '\n';
}

int compare(Invocation &invocation, const CompareOptions &own) {
    const Options &options = invocation.options;
    if (own.against && own.second)
        return invocation.fail(
            {"compare needs either --against=PIPELINE or a second file", Failure::Kind::Usage});
    Result<TwoRuns> runs = own.second                            ? runTwoFiles(options, *own.second)
                           : own.againstFunction && !own.against ? runOnce(options)
                                                                 : runWithBaseline(options, own.against);
    if (!runs)
        return invocation.fail(runs.failure());
    if (const auto failure =
            own.againstFunction ? pairFunctions(*runs, options.function, *own.againstFunction) : std::nullopt)
        return invocation.fail(*failure);
    const RunDiff diff = compareRuns(runs->baseline(), runs->run());
    const Result<std::vector<FunctionDiff>> diffs =
        own.againstFunction ? std::vector{diff.functionDiffs.back()} : selectDiffs(diff, options.function);
    if (!diffs)
        return invocation.fail(diffs.failure());
    if (!options.json)
        print(*diffs, *runs, invocation.terminal());
    return invocation.finish(jsonOf(*diffs, *runs), runs->runFailure);
}

} // namespace

void declareCompare(Command &command) {
    CompareOptions &own = command.define(
        "compare", compare,
        "Find where two pipelines or two files part ways, and which functions end up different",
        "  irscope-cli compare a.c --disable gvn --against='default<O2>'\n"
        "  irscope-cli compare a.ll --passes='default<O3>' --against='default<O2>' --json\n"
        "  irscope-cli compare old.ll new.ll\n"
        "  irscope-cli compare a.c --function sum_unsigned --against-function sum_signed\n"
        "  irscope-cli compare with-baseline.irscope");
    command.addText("--against", own.against, "TEXT",
                    "The baseline's pipeline, to which --disable, --skip and --step do not apply");
    command.addText("--against-function", own.againstFunction, "NAME",
                    "Compare --function with this function, as its baseline");
    command.addText("SECOND", own.second, "", secondInputHelp);
}

} // namespace irscope::cli
