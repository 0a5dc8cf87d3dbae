#include "views/panes/timeline/step_costs.h"

namespace irscope {

StepCosts::StepCosts(RunRecipe recipe, const std::vector<StepIndex> &steps, StepIndex lastOptimised,
                     Metric metric, std::string function, std::function<void()> progressed)
    : recipe_(std::move(recipe)), lastOptimised_(lastOptimised), metric_(metric),
      function_(std::move(function)), progressed_(std::move(progressed)),
      problem_(whyNotMeasurable(*recipe_.input, recipe_.request.settings)) {
    const std::size_t most = function_.empty() ? 40 : 200;
    const auto count = std::size_t(std::ranges::lower_bound(steps, lastOptimised) - steps.begin());
    std::vector<StepIndex> sample;
    for (std::size_t i = 0; i < std::min(count, most); ++i)
        figures_[sample.emplace_back(steps[i * count / std::min(count, most)])];
    figures_[lastOptimised];
    if (!problem_.empty())
        return;
    task_ = measureAll(std::move(sample));
    task_.start([this](bool) { progressed_(); });
}

Task<bool> StepCosts::measureAll(std::vector<StepIndex> steps) {
    const std::unique_ptr<Run> run = recipe_.start([&](RunRequest &request) {
        request.exportFormat = ExportFormat::Costs;
        request.measuredSteps = std::move(steps);
        request.measuredFunction = function_;
    });
    QObject::connect(run.get(), &Run::finished, run.get(), &Run::progressed);
    for (std::size_t done = 0; done < run->trace()->costs().size() || run->isRunning();) {
        if (done == run->trace()->costs().size()) {
            co_await SignalAwaiter(run.get(), &Run::progressed);
            continue;
        }
        MeasureRequest wanted{*run->trace()->costs()[done++], metric_ == Metric::Bytes,
                              metric_ == Metric::Cycles, function_};
        const StepIndex step = std::min(wanted.costs.step, lastOptimised_);
        const Result<Costs> costs = co_await measure(recipe_, std::move(wanted));
        figures_[step] = costs ? totalOf(*costs, metric_) : std::nullopt;
        problem_ = figures_[step] ? "" : costs ? whyNoTotal(*costs, metric_) : costs.failure().message;
        progressed_();
    }
    if (run->failure())
        problem_ = run->failure()->message;
    co_return true;
}

std::optional<double> StepCosts::at(StepIndex step) const {
    const auto after = figures_.upper_bound(step);
    return after == figures_.begin() ? std::nullopt : std::prev(after)->second;
}

} // namespace irscope
