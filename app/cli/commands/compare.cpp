/// `irscope-cli compare`: where two runs part ways, and which functions end up different.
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

using Part = RunDiff::FunctionDiff;
using Style = Terminal::Style;

QJsonValue stepOf(const Trace &trace, std::optional<StepIndex> index) {
    if (!index || *index == StepIndex::Input)
        return {};
    const StepStart &start = trace[*index].start;
    return QJsonObject{{"index", qint64(number(*index))},
                       {"pass", QString::fromStdString(trace[start.pass])},
                       {"unit", QString::fromStdString(trace[start.unit])}};
}

QJsonValue firstDivergenceOf(const Part &part) {
    return part.divergence ? QJsonValue(qint64(number(part.divergence->step))) : QJsonValue();
}

/// Empty if only globals differ there.
std::string functionAt(const Divergence &divergence, const TwoRuns &runs) {
    return isForeign(divergence.function)
               ? runs.baselineTrace->nameAt(foreignIdOf(divergence.function), divergence.baselineStep)
               : runs.trace->nameAt(divergence.function, divergence.step);
}

QJsonValue divergenceOf(const Part &part, const TwoRuns &runs) {
    if (!part.divergence)
        return {};
    static constexpr const char *causes[] = {"input", "baseline", "run", "both"};
    const Divergence &divergence = *part.divergence;
    const std::string function = functionAt(divergence, runs);
    return QJsonObject{{"cause", causes[number(divergence.cause)]},
                       {"function", function.empty() ? QJsonValue() : QString::fromStdString(function)},
                       {"next_change", stepOf(*runs.trace, divergence.change)},
                       {"baseline_next_change", stepOf(*runs.baselineTrace, divergence.baselineChange)}};
}

/// The first part is the one whose divergence is meant: the module, or the one function.
QJsonObject jsonOf(const std::vector<Part> &parts, const TwoRuns &runs) {
    QJsonArray names;
    QJsonArray details;
    for (const Part &part : parts) {
        if (part.id == ValueId::None || !part.differs())
            continue;
        names.append(QString::fromStdString(part.name));
        details.append(QJsonObject{{"name", names.last()},
                                   {"status", nameOf(part.status)},
                                   {"size", part.size},
                                   {"baseline_size", part.baselineSize},
                                   {"added", part.counts.added},
                                   {"removed", part.counts.removed},
                                   {"changed", part.counts.changed},
                                   {"moved", part.counts.moved},
                                   {"first_divergence", firstDivergenceOf(part)}});
    }
    const Part &first = parts.front();
    return {{"first_divergence", firstDivergenceOf(first)},
            {"divergence", divergenceOf(first, runs)},
            {"functions", names},
            {"details", details},
            {"globals_differ", first.id == ValueId::None ? QJsonValue(first.differs()) : QJsonValue()},
            {"error", runs.runFailure ? QString::fromStdString(runs.runFailure->message) : QJsonValue()}};
}

std::string tallyOf(const Part &part) {
    if (part.status != RunDiff::Status::Changed)
        return part.status == RunDiff::Status::OnlyInRun ? "only in this run" : "only in the baseline";
    std::string tally;
    for (const auto &[count, word] : {std::pair(part.counts.added, "added"),
                                      {part.counts.removed, "removed"},
                                      {part.counts.changed, "changed"},
                                      {part.counts.moved, "moved"}})
        if (count > 0)
            tally += (tally.empty() ? "" : ", ") + std::to_string(count) + ' ' + word;
    if (!tally.empty())
        return tally;
    return std::to_string(part.lines) + (part.lines == 1 ? " line" : " lines") +
           (part.id == ValueId::None ? " outside functions" : " other than instructions");
}

void print(const std::vector<Part> &parts, const TwoRuns &runs, const Terminal &terminal) {
    if (const std::optional<Divergence> &divergence = parts.front().divergence) {
        const std::string function = functionAt(*divergence, runs);
        const bool namesFunction = !function.empty() && divergence->cause != Divergence::Cause::Input;
        std::cout << terminal(Style::Bold, "First divergence: step " +
                                               std::to_string(number(divergence->step)) +
                                               (namesFunction ? ", in " + function : ""))
                  << "\n  " << printable(describe(*divergence, *runs.baselineTrace, *runs.trace)) << '\n';
    } else {
        std::cout << terminal(Style::Bold, "No divergence") << '\n';
    }
    if (std::ranges::none_of(parts, &Part::differs)) {
        std::cout << terminal(Style::Faint, "The results are the same.") << '\n';
        return;
    }
    std::cout << '\n' << terminal(Style::Faint, "baseline  this run  function") << '\n';
    for (const Part &part : parts)
        if (part.differs())
            std::cout << std::setw(8) << part.baselineSize << std::setw(10) << part.size << "  "
                      << terminal(Style::Bold, part.name) << "  " << terminal(Style::Faint, tallyOf(part))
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
    const Result<std::vector<Part>> parts =
        partsAskedFor(compareRuns(runs->baseline(), runs->run()), options.function);
    if (!parts)
        return invocation.fail(parts.failure());
    if (options.json)
        std::cout << QJsonDocument(jsonOf(*parts, *runs)).toJson().constData();
    else
        print(*parts, *runs, Terminal(options.colour));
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
