#include "two_runs.h"

#include "analysis/function_lookup.h"
#include "base/function_names.h"
#include "base/suggestion.h"
#include "document/measuring.h"
#include "workspace/baseline.h"
#include "workspace/baseline_setup.h"
#include "workspace/last_optimised.h"

namespace irscope::cli {
namespace {

TwoRuns pair(const Invocation &baseline, const std::string &baselineName, const Invocation &run) {
    TwoRuns runs{baseline.document.run()->trace(), baseline.step(), run.document.run()->trace(), run.step(),
                 run.runFailure()};
    if (!runs.runFailure && baseline.runFailure())
        runs.runFailure = prefixed(*baseline.runFailure(), baselineName);
    return runs;
}

Result<Costs> costsOf(const Invocation &invocation) {
    const Document &document = invocation.document;
    return resultOf(measureAfter({document.request(), document.limits}, invocation.options.stepOrLast(), {}));
}

} // namespace

Result<TwoRuns> runTwoFiles(Options options, const std::string &second) {
    options.function.reset();
    const Result<TwoFileOptions> files = optionsForTwoFiles(options, second);
    if (!files)
        return files.failure();
    Invocation baseline(Options{files->baseline});
    Invocation run(Options{files->run});
    for (Invocation *invocation : {&baseline, &run}) {
        if (const std::optional<Failure> failure = invocation->open())
            return *failure;
        dropPassesIfEmpty(invocation->document);
        if (const std::optional<Failure> failure = invocation->record())
            return *failure;
    }
    TwoRuns runs = pair(baseline, options.file.empty() ? baseline.document.input().name : options.file, run);
    // The log of an older compiler lacks the steps of its code generator.
    if (baseline.document.input().isLog() && run.document.input().isLog())
        std::tie(runs.baselineStep, runs.step) =
            std::pair(endToCompare(runs.baseline(), runs.run()), endToCompare(runs.run(), runs.baseline()));
    return runs;
}

Result<TwoRuns> runWithBaseline(Options options, const std::optional<std::string> &against) {
    options.function.reset();
    Invocation run(options);
    if (const std::optional<Failure> failure = run.open())
        return *failure;
    if (!against && !run.saved.baseline)
        return Failure{
            "compare needs either --against=PIPELINE or a second file, or a document with a baseline",
            Failure::Kind::Usage};
    if (const std::optional<Failure> failure = run.document.run() ? std::nullopt : run.record())
        return *failure;

    const std::string name = against ? "--against" : "the baseline";
    SavedRun wanted = against ? baselineWithPasses(run.document, *against) : std::move(*run.saved.baseline);
    if (const std::optional<std::string> warning = run.document.moduleWarningFor(wanted.settings);
        warning && against)
        warn(*warning);
    Invocation baseline;
    if (const std::optional<Failure> failure =
            baseline.recordBaseline(std::move(wanted), options.limits, name))
        return *failure;
    return pair(baseline, name, run);
}

Result<TwoRuns> runWithCompiler(Options options, const std::string &compiler) {
    options.function.reset();
    Invocation run(options);
    if (const std::optional<Failure> failure = run.open())
        return *failure;
    Result<SavedRun> wanted = baselineWithCompiler(run.document, compiler);
    if (!wanted)
        return wanted.failure();
    if (const std::optional<Failure> failure = run.document.run() ? std::nullopt : run.record())
        return *failure;
    Invocation baseline;
    if (const std::optional<Failure> failure =
            baseline.recordBaseline(std::move(*wanted), options.limits, compiler))
        return *failure;
    TwoRuns runs = pair(baseline, compiler, run);
    const Baseline old{baseline.document.input(), baseline.document.settings(), runs.baselineTrace};
    runs.baselineStep = resultOfBaseline(old, run.document.settings());
    runs.step = resultOfRun(old, run.document.settings(), *runs.trace, runs.step);
    runs.baselineCosts = costsOf(baseline);
    runs.costs = costsOf(run);
    return runs;
}

Result<TwoRuns> runOnce(Options options) {
    Invocation run(std::move(options));
    if (const std::optional<Failure> failure = run.record())
        return *failure;
    TwoRuns runs = pair(run, "", run);
    // The labels in machine code hold their function's name and number, so any two functions differ there.
    if (!run.options.step)
        runs.step = runs.baselineStep =
            lastOptimisedStep(*runs.trace, run.document.settings().pipeline, StepIndex::Input, runs.step);
    return runs;
}

std::optional<Failure> pairFunctions(TwoRuns &runs, const std::optional<std::string> &function,
                                     const std::string &inBaseline) {
    if (!function)
        return Failure{"--against-function needs --function, to compare with", Failure::Kind::Usage};
    const Result<ValueId> own = findFunctionByAnyName(*runs.trace, *function, runs.step);
    const Result<ValueId> other = findFunctionByAnyName(*runs.baselineTrace, inBaseline, runs.baselineStep);
    if (!own || !other)
        return (own ? other : own).failure();
    if (const bool hasOwn = runs.trace->versionAt(*own, runs.step);
        !hasOwn || !runs.baselineTrace->versionAt(*other, runs.baselineStep))
        return Failure{(hasOwn ? inBaseline : *function) +
                       " has been deleted by then. Compare at an earlier --step"};
    runs.subject = *own;
    runs.baselineSubject = *other;
    return std::nullopt;
}

Result<std::vector<RunDiff::FunctionDiff>> selectDiffs(const RunDiff &diff,
                                                       const std::optional<std::string> &function) {
    if (!function)
        return diff.functionDiffs;
    if (const RunDiff::FunctionDiff *entry = diff.find(*function))
        return std::vector{*entry};
    std::vector<RunDiff::FunctionDiff> named;
    std::ranges::copy_if(diff.functionDiffs, std::back_inserter(named),
                         [&](const auto &entry) { return isShortNameOf(*function, entry.demangled); });
    if (named.size() == 1)
        return named;
    if (!named.empty())
        return Failure{"several functions are named '" + *function + "'. Give a whole name, such as '" +
                       named.front().demangled + "'"};
    std::vector<std::string> names;
    for (const RunDiff::FunctionDiff &entry : std::span(diff.functionDiffs).subspan(1))
        names.push_back(entry.name);
    return Failure{"neither side has a function named '" + *function + "'." + suggestion(*function, names)};
}

} // namespace irscope::cli
