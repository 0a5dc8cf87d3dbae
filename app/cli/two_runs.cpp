#include "two_runs.h"

#include "base/suggestion.h"
#include "workspace/opening.h"

namespace irscope::cli {
namespace {

Failure prefixed(Failure failure, const std::string &prefix) {
    if (!failure.message.starts_with(prefix))
        failure.message.insert(0, prefix + ": ");
    return failure;
}

TwoRuns pair(const Invocation &baseline, const std::string &baselineName, const Invocation &run) {
    TwoRuns runs{baseline.document.run()->trace(), baseline.step(), run.document.run()->trace(), run.step(),
                 run.runFailure()};
    if (!runs.runFailure && baseline.runFailure())
        runs.runFailure = prefixed(*baseline.runFailure(), baselineName);
    return runs;
}

/// Records one file. An empty file (git's missing side) has no language, so it gets no pipeline.
std::optional<Failure> recordFile(Invocation &invocation) {
    if (std::optional<Failure> failure = invocation.open())
        return failure;
    if (invocation.document.input().bytes.empty() && !invocation.document.input().isLog())
        invocation.document.open({invocation.document.input().name}, {});
    return invocation.record();
}

} // namespace

Result<TwoRuns> runTwoFiles(const Options &given, const std::string &second) {
    if (given.file == "-" && second == "-")
        return Failure{"standard input can be only one of the two files", Failure::Kind::Usage};
    Options options = given;
    options.passes = given.passes.value_or("");
    options.function.reset();
    Invocation baseline(options);
    options.file = second;
    Invocation run(options);
    for (Invocation *invocation : {&baseline, &run})
        if (const std::optional<Failure> failure = recordFile(*invocation))
            return *failure;
    return pair(baseline, given.file, run);
}

Result<TwoRuns> runTwoPipelines(const Options &given, const std::string &against) {
    Options options = given;
    options.function.reset();
    Invocation run(options);
    if (const std::optional<Failure> failure = run.record())
        return *failure;

    options.passes = against;
    options.step.reset();
    options.skipped.clear();
    Invocation baseline(options);
    Input input = run.document.request().input;
    Settings settings = run.document.settings();
    settings.pipeline = settingsFor(input, options).pipeline;
    settings.skips.clear();
    settings.edits.clear();
    settings.isolation = {};
    baseline.document.limits = options.limits;
    baseline.document.open(std::move(input), std::move(settings));
    if (const std::optional<Failure> failure = baseline.record())
        return prefixed(*failure, "--against");
    return pair(baseline, "--against", run);
}

Result<TwoRuns> runWithSavedBaseline(const Options &given) {
    Options options = given;
    options.function.reset();
    Invocation run(options);
    if (const std::optional<Failure> failure = run.open())
        return *failure;
    if (!run.saved.baseline)
        return Failure{
            "compare needs either --against=PIPELINE or a second file, or a document with a baseline",
            Failure::Kind::Usage};
    if (const std::optional<Failure> failure = run.document.run() ? std::nullopt : run.record())
        return *failure;

    Invocation baseline({});
    baseline.document.limits = options.limits;
    openRun(baseline.document, std::move(*run.saved.baseline));
    if (const std::optional<Failure> failure = baseline.record())
        return prefixed(*failure, "the baseline");
    return pair(baseline, "the baseline", run);
}

Result<std::vector<RunDiff::FunctionDiff>> selectDiffs(const RunDiff &diff,
                                                       const std::optional<std::string> &function) {
    if (!function)
        return diff.functionDiffs;
    if (const RunDiff::FunctionDiff *entry = diff.find(*function))
        return std::vector{*entry};
    std::vector<std::string> names;
    for (const RunDiff::FunctionDiff &entry : std::span(diff.functionDiffs).subspan(1))
        names.push_back(entry.name);
    return Failure{"neither side has a function named '" + *function + "'." + suggestion(*function, names)};
}

} // namespace irscope::cli
