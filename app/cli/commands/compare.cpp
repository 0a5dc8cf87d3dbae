/// `irscope-cli compare`: finds where two runs diverge, and which functions differ at the end.
#include "analysis/diff/structure.h"
#include "invocation.h"
#include "terminal.h"
#include "two_runs.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <iomanip>
#include <iostream>

namespace irscope::cli {
namespace {

using FunctionDiff = RunDiff::FunctionDiff;
using Style = Terminal::Style;

QJsonValue stepOf(const Trace &trace, std::optional<StepIndex> index) {
    if (!index || *index == StepIndex::Input)
        return {};
    const StepStart &start = trace[*index].start;
    return QJsonObject{{"index", qint64(number(*index))},
                       {"pass", QString::fromStdString(trace[start.pass])},
                       {"unit", QString::fromStdString(trace[start.unit])}};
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
    const std::string function = functionAt(divergence, runs);
    return QJsonObject{{"cause", causes[number(divergence.cause)]},
                       {"function", function.empty() ? QJsonValue() : QString::fromStdString(function)},
                       {"next_change", stepOf(*runs.trace, divergence.change)},
                       {"baseline_next_change", stepOf(*runs.baselineTrace, divergence.baselineChange)}};
}

/// Returns the JSON result. The top-level divergence comes from the first diff: the module, or --function.
QJsonObject jsonOf(const std::vector<FunctionDiff> &diffs, const TwoRuns &runs) {
    QJsonArray names;
    QJsonArray details;
    for (const FunctionDiff &entry : diffs) {
        if (entry.id == ValueId::None || !entry.differs())
            continue;
        names.append(QString::fromStdString(entry.name));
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
    return {{"first_divergence", firstDivergenceOf(first)},
            {"divergence", divergenceOf(first, runs)},
            {"functions", names},
            {"details", details},
            {"globals_differ", first.id == ValueId::None ? QJsonValue(first.differs()) : QJsonValue()},
            {"error", runs.runFailure ? QString::fromStdString(runs.runFailure->message) : QJsonValue()}};
}

std::string summaryOf(const FunctionDiff &entry) {
    if (entry.status != RunDiff::Status::Changed)
        return entry.status == RunDiff::Status::OnlyInRun ? "only in this run" : "only in the baseline";
    std::string summary;
    for (const auto &[count, word] : {std::pair(entry.counts.added, "added"),
                                      {entry.counts.removed, "removed"},
                                      {entry.counts.changed, "changed"},
                                      {entry.counts.moved, "moved"}})
        if (count > 0)
            summary += (summary.empty() ? "" : ", ") + std::to_string(count) + ' ' + word;
    if (!summary.empty())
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
}

Result<TwoRuns> runsFor(const Options &options) {
    const auto against = options.given.find("--against");
    const auto second = options.given.find("SECOND");
    if (against == options.given.end() && second == options.given.end())
        return runWithSavedBaseline(options);
    if (against != options.given.end() && second != options.given.end())
        return Failure{"compare needs either --against=PIPELINE or a second file", Failure::Kind::Usage};
    return second == options.given.end() ? runTwoPipelines(options, against->second)
                                         : runTwoFiles(options, second->second);
}

int compare(Invocation &invocation) {
    const Options &options = invocation.options;
    const Result<TwoRuns> runs = runsFor(options);
    if (!runs)
        return invocation.fail(runs.failure());
    const Result<std::vector<FunctionDiff>> diffs =
        selectDiffs(compareRuns(runs->baseline(), runs->run()), options.function);
    if (!diffs)
        return invocation.fail(diffs.failure());
    if (options.json)
        std::cout << QJsonDocument(jsonOf(*diffs, *runs)).toJson().constData();
    else
        print(*diffs, *runs, Terminal(options.colour));
    return runs->runFailure ? printFailure(*runs->runFailure) : 0;
}

} // namespace

Command compareCommand() {
    return {
        "compare",
        compare,
        "Find where two pipelines or two files part ways, and which functions end up different",
        "  irscope-cli compare a.c --disable gvn --against='default<O2>'\n"
        "  irscope-cli compare a.ll --passes='default<O3>' --against='default<O2>' --json\n"
        "  irscope-cli compare old.ll new.ll\n"
        "  irscope-cli compare with-baseline.irscope",
        {{"--against", "TEXT", "The baseline's pipeline, to which --disable, --skip and --step do not apply"},
         {"SECOND", "",
          "Another file, with FILE as its baseline; both run no passes unless --passes is given"}}};
}

} // namespace irscope::cli
