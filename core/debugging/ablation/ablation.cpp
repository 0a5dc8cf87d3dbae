#include "debugging/ablation/ablation.h"

#include "pipeline/edit.h"

#include <QThread>

#include <set>

namespace irscope {
namespace {

/// Returns the passes that `--disable` takes, and that changed something.
std::vector<std::string> passesToLeaveOut(const Trace &trace, const Pipeline &pipeline) {
    std::set<NodeId> optional;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (!node.required && !node.isContainer() && node.name != "lcssa" && node.name != "loop-simplify" &&
            node.name != "spirv-backend")
            optional.insert(node.id);
    });
    std::set<std::string> names;
    for (StepIndex step{1}; step <= trace.latest(); step = next(step))
        if (trace[step].status() == StepStatus::Changed && optional.contains(trace[step].start.node))
            names.insert(trace[trace[step].start.pass]);
    return {names.begin(), names.end()};
}

double instructionsAtEnd(const Trace &trace, const std::string &function) {
    if (function.empty())
        return trace[trace.latest()].moduleSize;
    const Result<ValueId> id = trace.findFunction(function, trace.latest());
    const Version *version = id ? trace.versionAt(*id, trace.latest()) : nullptr;
    return version ? version->size : 0;
}

} // namespace

Ablation::Ablation(RunRecipe recipe, const Trace &trace, Metric metric, std::string function,
                   std::function<void()> progressed)
    : recipe_(std::move(recipe)), metric_(metric), function_(std::move(function)),
      progressed_(std::move(progressed)),
      passes_(passesToLeaveOut(trace, recipe_.request.settings.pipeline)) {
    constexpr int mostParallelRuns = 8; // Each holds a whole module, and perhaps a trace.
    for (int i = 0; i < std::clamp(QThread::idealThreadCount(), 1, mostParallelRuns); ++i)
        tasks_.push_back(measureRemaining());
    for (Task<bool> &task : tasks_)
        task.start([](bool) {});
}

Task<bool> Ablation::measureRemaining() {
    while (started_ <= passes_.size() && !isFinished()) {
        const std::string pass = started_++ == 0 ? "" : passes_[started_ - 2];
        Result<double> value = co_await measureWithout(pass);
        if (pass.empty())
            baseline_ = std::move(value);
        else
            outcomes_.push_back({pass, std::move(value)});
        progressed_();
    }
    co_return true;
}

Task<Result<double>> Ablation::measureWithout(std::string pass) {
    RunRecipe recipe = recipe_;
    disableAll(recipe.request.settings.pipeline, pass);
    if (metric_ == Metric::Instructions) {
        const std::unique_ptr<Run> run = recipe.start([](RunRequest &) {});
        co_await SignalAwaiter(run.get(), &Run::finished);
        co_return run->failure() ? Result<double>(*run->failure())
                                 : instructionsAtEnd(*run->trace(), function_);
    }
    MeasureRequest wanted{.wantsBytes = metric_ == Metric::Bytes,
                          .wantsCycles = metric_ == Metric::Cycles,
                          .function = function_};
    const Result<Costs> costs = co_await measureAfter(std::move(recipe), lastStep, std::move(wanted));
    if (!costs)
        co_return costs.failure();
    const std::optional<double> total = totalOf(*costs, metric_);
    co_return total ? Result<double>(*total) : Failure{whyNoTotal(*costs, metric_)};
}

std::vector<Ablation::Outcome> Ablation::ranking() const {
    if (!baseline_ || !*baseline_)
        return {};
    std::vector<Outcome> ranked = outcomes_;
    std::ranges::sort(ranked, {}, [&](const Outcome &outcome) {
        return std::pair(outcome.value ? -std::abs(*outcome.value - **baseline_) : 1,
                         std::string_view(outcome.pass));
    });
    return ranked;
}

} // namespace irscope
