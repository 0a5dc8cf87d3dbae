/// `irscope-cli compare`: finds where two runs diverge, and which functions differ at the end.
#include "analysis/diff/structure.h"
#include "analysis/explain/cost_totals.h"
#include "analysis/history/totals.h"
#include "base/text.h"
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
    std::optional<std::string> againstCompiler;
    bool isExact = false;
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
    std::int64_t gap = 0;
};

/// Returns each pass's growth. The passes of `gaps` come first.
std::vector<PassGrowth> growthByPass(const FunctionDiff &entry, const std::vector<PassGap> &gaps,
                                     const TwoRuns &runs) {
    std::vector<PassGrowth> passes;
    for (const PassGap &gap : gaps)
        if (!gap.pass.empty())
            passes.push_back({.pass = gap.pass, .gap = gap.gap});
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

QJsonValue stepOf(const Trace &trace, const StepPair::Side &side) {
    return stepOf(trace, side.isPresent ? std::optional(side.step) : std::nullopt);
}

QJsonObject jsonOf(const StepPair &pair, const TwoRuns &runs) {
    return {{"pass", textOrNull(passOf(pair, *runs.baselineTrace, *runs.trace))},
            {"step", stepOf(*runs.trace, pair.run)},
            {"baseline_step", stepOf(*runs.baselineTrace, pair.baseline)},
            {"instructions", pair.run.growth},
            {"baseline_instructions", pair.baseline.growth},
            {"gap", pair.gap}};
}

/// Adds the bytes and cycles of a function, or of all for an empty name, if they were measured.
void addCosts(QJsonObject &object, const std::string &function, const TwoRuns &runs) {
    for (const auto &[prefix, costs] : {std::pair("", &runs.costs), {"baseline_", &runs.baselineCosts}})
        for (const Metric metric : {Metric::Bytes, Metric::Cycles}) {
            if (!*costs)
                continue;
            const std::optional<double> total = **costs ? totalOf(***costs, metric, function) : std::nullopt;
            object[QString(prefix) + metricNames.at(number(metric))] =
                total ? QJsonValue(*total) : QJsonValue();
        }
}

/// If one run is a log, only the IR is compared, and equal IR can still give different machine code.
bool differsInIrOrCosts(const FunctionDiff &entry, const TwoRuns &runs) {
    const auto differs = [&](Metric metric) {
        return totalOf(**runs.baselineCosts, metric, entry.name) != totalOf(**runs.costs, metric, entry.name);
    };
    if (entry.differs())
        return true;
    return entry.id != ValueId::None && runs.hasCosts() &&
           (differs(Metric::Bytes) || differs(Metric::Cycles));
}

/// Returns the JSON result. The top-level divergence comes from the first diff: the module, or --function.
QJsonObject jsonOf(const std::vector<FunctionDiff> &diffs, const std::vector<PassGap> &gaps,
                   const TwoRuns &runs) {
    QJsonArray names;
    QJsonArray details;
    for (const FunctionDiff &entry : diffs) {
        if (entry.id == ValueId::None || !differsInIrOrCosts(entry, runs))
            continue;
        names.append(text(entry.name));
        QJsonObject detail{{"name", names.last()},
                           {"status", nameOf(entry.status)},
                           {"size", entry.size},
                           {"baseline_size", entry.baselineSize},
                           {"added", entry.counts.added},
                           {"removed", entry.counts.removed},
                           {"changed", entry.counts.changed},
                           {"moved", entry.counts.moved},
                           {"first_divergence", firstDivergenceOf(entry)}};
        addCosts(detail, entry.name, runs);
        details.append(detail);
    }
    const FunctionDiff &first = diffs.front();
    QJsonArray passes;
    for (const auto &[pass, inRun, inBaseline, gap] : growthByPass(first, gaps, runs))
        passes.append(QJsonObject{{"pass", text(pass)},
                                  {"instructions", qint64{inRun}},
                                  {"baseline_instructions", qint64{inBaseline}},
                                  {"gap", qint64{gap}}});
    QJsonArray steps;
    for (const StepPair &pair : first.steps)
        steps.append(jsonOf(pair, runs));
    QJsonObject gap;
    if (!gaps.empty()) {
        gap = jsonOf(*gaps.front().widest, runs);
        gap["function"] = text(gaps.front().function->name);
    }
    QJsonObject result{
        {"gap", gaps.empty() ? QJsonValue() : gap},
        {"steps", steps},
        {"first_divergence", firstDivergenceOf(first)},
        {"divergence", divergenceOf(first, runs)},
        {"functions", names},
        {"details", details},
        {"passes", passes},
        {"globals_differ", first.id == ValueId::None ? QJsonValue(first.differs()) : QJsonValue()}};
    addCosts(result, first.id == ValueId::None ? "" : first.name, runs);
    return result;
}

std::string summaryOf(const FunctionDiff &entry) {
    if (!entry.differs())
        return "the same IR";
    if (entry.status != RunDiff::Status::Changed)
        return entry.status == RunDiff::Status::OnlyInRun ? "only in this run" : "only in the baseline";
    if (std::string summary = countsText(entry.counts); !summary.empty())
        return summary;
    return counted(entry.lines, "line") +
           (entry.id == ValueId::None ? " outside functions" : " other than instructions");
}

void printGap(const PassGap &gap, const TwoRuns &runs, const Terminal &terminal) {
    std::cout << terminal(Style::Bold,
                          "The gap opens " +
                              (gap.pass.empty()
                                   ? "in the input"
                                   : "at " + gap.pass +
                                         (gap.widest->run.isPresent
                                              ? ", step " + std::to_string(number(gap.widest->run.step))
                                              : ", the baseline's step " +
                                                    std::to_string(number(gap.widest->baseline.step)))) +
                              ", in " + gap.function->name)
              << "\n  " << printable(describe(*gap.widest, *runs.baselineTrace, *runs.trace)) << '\n';
}

void printSteps(const FunctionDiff &function, const TwoRuns &runs, const Terminal &terminal) {
    const auto signedText = [](int amount) {
        return amount == 0 ? "" : formatAmount(amount, /*hasSign=*/true);
    };
    std::cout << '\n'
              << terminal(Style::Faint, "baseline's step   change  this run's   change      gap  pass")
              << '\n';
    for (const StepPair &pair : function.steps) {
        const std::string &pass = passOf(pair, *runs.baselineTrace, *runs.trace);
        for (const auto &[side, width] : {std::pair(pair.baseline, 15), {pair.run, 12}})
            std::cout << std::setw(width) << (side.isPresent ? std::to_string(number(side.step)) : "-")
                      << std::setw(9) << signedText(side.growth);
        std::cout << std::setw(9) << (pair.gap == 0 ? "" : std::to_string(pair.gap)) << "  "
                  << (pass.empty() ? "input" : printable(pass)) << '\n';
    }
}

/// Returns a text such as "; +212 bytes, 1.8 times the cycles"; empty if the code was not measured.
std::string costsText(const std::string &function, const TwoRuns &runs) {
    return runs.hasCosts() ? "; " + describeChange(**runs.baselineCosts, function, **runs.costs, function)
                           : "";
}

void print(const std::vector<FunctionDiff> &diffs, const std::vector<PassGap> &gaps, const TwoRuns &runs,
           const Terminal &terminal) {
    if (!gaps.empty())
        printGap(gaps.front(), runs, terminal);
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
    const auto isListed = [&](const FunctionDiff &entry) { return differsInIrOrCosts(entry, runs); };
    if (std::ranges::none_of(diffs, isListed)) {
        std::cout << terminal(Style::Faint, "The results are the same.") << '\n';
        return;
    }
    std::cout << '\n' << terminal(Style::Faint, "baseline  this run  function") << '\n';
    for (const FunctionDiff &entry : diffs)
        if (isListed(entry))
            std::cout << std::setw(8) << entry.baselineSize << std::setw(10) << entry.size << "  "
                      << terminal(Style::Bold, entry.name) << "  "
                      << terminal(Style::Faint,
                                  summaryOf(entry) +
                                      costsText(entry.id == ValueId::None ? "" : entry.name, runs))
                      << '\n';
    if (runs.subject == ValueId::None && gaps.empty())
        return;
    std::cout << '\n'
              << terminal(Style::Faint, "baseline  this run      gap  instructions gained or lost, by pass")
              << '\n';
    for (const auto &[pass, inRun, inBaseline, gap] : growthByPass(diffs.front(), gaps, runs))
        if (inRun != inBaseline || gap != 0)
            std::cout << std::showpos << std::setw(8) << inBaseline << std::setw(10) << inRun
                      << std::noshowpos << std::setw(9) << (gap == 0 ? "" : std::to_string(gap)) << "  "
                      << printable(pass) << '\n';
    if (runs.costs && !diffs.front().steps.empty())
        printSteps(diffs.front(), runs, terminal);
}

int compare(Invocation &invocation, const CompareOptions &own) {
    const Options &options = invocation.options;
    if (own.against && own.second)
        return invocation.fail(
            {"compare needs either --against=PIPELINE or a second file", Failure::Kind::Usage});
    if (own.againstCompiler && (own.against || own.second))
        return invocation.fail(
            {"--against-compiler makes the baseline, so it takes neither --against nor a second file",
             Failure::Kind::Usage});
    Result<TwoRuns> runs = own.againstCompiler ? runWithCompiler(options, *own.againstCompiler)
                           : own.second        ? runTwoFiles(options, *own.second)
                           : own.againstFunction && !own.against ? runOnce(options)
                                                                 : runWithBaseline(options, own.against);
    if (!runs)
        return invocation.fail(runs.failure());
    if (const auto failure =
            own.againstFunction ? pairFunctions(*runs, options.function, *own.againstFunction) : std::nullopt)
        return invocation.fail(*failure);
    runs->isExact = own.isExact;
    if (runs->costs && runs->baselineCosts && !runs->hasCosts())
        warn("bytes and cycles are not compared: " +
             (*runs->costs ? *runs->baselineCosts : *runs->costs).failure().message);
    const RunDiff diff = compareRuns(runs->baseline(), runs->run());
    const Result<std::vector<FunctionDiff>> diffs =
        own.againstFunction ? std::vector{diff.functionDiffs.back()} : selectDiffs(diff, options.function);
    if (!diffs)
        return invocation.fail(diffs.failure());
    const std::vector<PassGap> gaps = gapsByPass(*diffs, *runs->baselineTrace, *runs->trace);
    // For one compiler and one input, the first divergence is the cause.
    const std::optional<Divergence> &divergence = diffs->front().divergence;
    const bool needsGap = own.againstCompiler || diff.ignoresSpelling ||
                          (divergence && divergence->cause == Divergence::Cause::Input);
    if (diff.ignoresSpelling && !options.json)
        warn(spellingNote);
    if (!options.json)
        print(*diffs, needsGap ? gaps : std::vector<PassGap>(), *runs, invocation.terminal());
    QJsonObject result = jsonOf(*diffs, gaps, *runs);
    result["ignores_spelling"] = diff.ignoresSpelling;
    return invocation.finish(result, runs->runFailure);
}

} // namespace

void declareCompare(Command &command) {
    CompareOptions &own = command.define(
        "compare", compare,
        "Find where two pipelines, compilers or files part ways, and which functions end up different",
        "  irscope-cli compare a.c --disable gvn --against='default<O2>'\n"
        "  irscope-cli compare a.ll --passes='default<O3>' --against='default<O2>' --json\n"
        "  irscope-cli compare a.c --against-compiler clang-19\n"
        "  irscope-cli compare old.ll new.ll\n"
        "  irscope-cli compare a.c --function sum_unsigned --against-function sum_signed\n"
        "  irscope-cli compare with-baseline.irscope");
    command.addText("--against", own.against, "TEXT",
                    "The baseline's pipeline, to which --disable, --skip and --step do not apply");
    command.addText("--against-function", own.againstFunction, "NAME",
                    "Compare --function with this function, as its baseline");
    command.addText("--against-compiler", own.againstCompiler, "PROGRAM", againstCompilerHelp);
    command.addFlag("--exact", own.isExact, exactHelp);
    command.addText("SECOND", own.second, "", secondInputHelp);
}

} // namespace irscope::cli
