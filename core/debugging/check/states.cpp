#include "debugging/check/states.h"

#include "client/background.h"
#include "debugging/bisect/step_facts.h"
#include "workspace/last_optimised.h"

#include <QPromise>

namespace irscope {
namespace {

/// Calls `ask` with a callback, and awaits what that gets.
template <class Answer>
Detached<Result<Answer>> answerTo(const auto &ask) {
    const auto promise = std::make_shared<QPromise<Result<Answer>>>();
    promise->start();
    ask([promise](Result<Answer> answer) {
        promise->addResult(std::move(answer));
        promise->finish();
    });
    return Detached<Result<Answer>>(promise->future());
}

States::Place resultOf(const Document &document) {
    const std::shared_ptr<const Trace> trace = document.run()->trace();
    return {&document, trace,
            lastOptimisedStep(*trace, document.settings().pipeline, StepIndex::Input, trace->latest())};
}

} // namespace

const Version *definitionOf(const Trace &trace, const std::string &function, StepIndex step) {
    for (const ValueId id : trace.functions())
        if (const Version *version = trace.versionAt(id, step);
            version && version->kind == Version::Kind::Function && trace.nameAt(id, step) == function)
            return version;
    return nullptr;
}

States::States(const Document &document, StepIndex last, CheckProgress progress)
    : progress(std::move(progress)), first_{&document, document.run()->trace()},
      worker_(document.limits.seconds) {
    worker_.setUp({.memoryLimit = document.limits.memoryBytes()});
    worker_.start();
    const Trace &trace = *first_.trace;
    const StageIndex stages(document.settings().pipeline, trace);
    for (StepIndex step{1}; step <= std::min(last, trace.latest()); step = next(step)) {
        if (trace[step].failed)
            notes.push_back("The run stops in " + describeStep(trace, step) +
                            ", so only the steps before it were checked.");
        if (trace[step].status() != StepStatus::Changed)
            continue;
        (stages[step] <= Stage::Lower ? irSteps : machineSteps).push_back(step);
        if (stages[step] <= Stage::Lower && trace[step].start.isFromPlugin)
            pluginSteps.push_back(step);
    }
    if (trace[trace.latest()].failed)
        machineSteps.clear();
}

States::States(const Document &before, const Document &after, CheckProgress progress)
    : irSteps{StepIndex::Input, StepIndex{1}}, progress(std::move(progress)), first_(resultOf(before)),
      second_(resultOf(after)), worker_(before.limits.seconds) {
    worker_.setUp({.memoryLimit = before.limits.memoryBytes()});
    worker_.start();
}

States::Place States::placeOf(StepIndex step) const {
    return !isPair()                  ? Place{first_.document, first_.trace, step}
           : step == StepIndex::Input ? first_
                                      : second_;
}

PlacedFinding States::place(Finding finding, StepIndex step) const {
    const Place found = placeOf(step);
    return {std::move(finding), found.trace, found.step};
}

std::string States::describe(StepIndex step) const {
    return isPair() ? placeOf(step).document->input().name : describeStep(*first_.trace, step);
}

std::shared_ptr<Run> States::runFor(StepIndex step, ExportFormat format) {
    constexpr std::size_t mostKept = 4;
    const auto known = std::ranges::find_if(
        exports_, [&](const Export &one) { return one.step == step && one.format == format; });
    const Place place = placeOf(step);
    std::shared_ptr<Run> run =
        known != exports_.end() ? known->run : place.document->exportAt(place.step, format);
    if (known != exports_.end() || exports_.size() == mostKept)
        exports_.erase(known != exports_.end() ? known : exports_.begin());
    exports_.push_back({step, format, run});
    return run;
}

void States::prepare(StepIndex step, ExportFormat format) {
    (void)runFor(step, format);
}

Task<Result<std::string>> States::exported(StepIndex step, ExportFormat format) {
    const std::shared_ptr<Run> run = runFor(step, format);
    if (run->isRunning())
        co_await SignalAwaiter(run.get(), &Run::finished);
    if (run->failure())
        co_return *run->failure();
    co_return run->exported();
}

Task<Result<record::Exported>> States::compile(StepIndex step, bool detectsUndefined) {
    Result<std::string> module = co_await exported(step);
    if (!module)
        co_return module.failure();
    co_return co_await answerTo<record::Exported>(
        [&](const auto &answer) { worker_.compile({std::move(*module), detectsUndefined}, answer); });
}

Task<Result<FunctionChecks>> States::compare(StepIndex before, StepIndex after, CompareRequest request) {
    prepare(after);
    for (const auto &[step, module] : {std::pair(before, &request.before), {after, &request.after}}) {
        Result<std::string> bitcode = co_await exported(step);
        if (!bitcode)
            co_return bitcode.failure();
        *module = std::move(*bitcode);
    }
    const std::size_t count = request.functions.size();
    Result<FunctionChecks> checks = co_await answerTo<FunctionChecks>(
        [&](const auto &answer) { worker_.compare(std::move(request), answer); });
    if (checks && checks->functions.size() != count)
        co_return Failure{"the worker's answer is damaged", Failure::Kind::CompilerCrash};
    co_return checks;
}

Task<StepIndex> States::firstFailing(std::span<const StepIndex> steps,
                                     std::function<Task<TestResult>(StepIndex)> test) {
    BisectSearch search(steps.size());
    search.record(0, TestResult::Passes);
    search.record(steps.size() - 1, TestResult::Fails);
    while (const std::optional<std::size_t> state = search.next()) {
        progress(QObject::tr("Looking for the step, with about %1 tries left").arg(search.triesLeft()));
        search.record(*state, co_await test(steps[*state]));
    }
    if (const std::size_t first = *search.lastPassing() + 1; first < *search.firstFailing())
        notes.push_back("The code could not be tested from " + describe(steps[first]) +
                        " on, so one of those steps may be the first.");
    co_return steps[*search.firstFailing()];
}

} // namespace irscope
