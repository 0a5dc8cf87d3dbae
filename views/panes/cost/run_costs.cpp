#include "views/panes/cost/run_costs.h"

#include "analysis/explain/cost_totals.h"
#include "demangle/readable_names.h"
#include "render/theme.h"
#include "workspace/baseline.h"

namespace irscope {

RunCosts::RunCosts(const Document &document, const Selection &selection)
    : document_(document), selection_(selection) {
    pause_.setSingleShot(true);
    pause_.setInterval(100);
    pause_.callOnTimeout(this, &RunCosts::startRequests);
    connect(&document, &Document::runStarted, this, [this] { forget(CostSide::Run); });
    connect(&document, &Document::opened, this, [this] { forget(CostSide::Run); });
    connect(&document, &Document::finished, this, &RunCosts::changed, Qt::QueuedConnection);
    connect(&selection, &Selection::traceReplaced, this, &RunCosts::changed, Qt::QueuedConnection);
    connect(&selection, &Selection::baselineChanged, this, [this] {
        if (std::exchange(baseline_, selection_.baseline()) == selection_.baseline())
            return;
        forget(CostSide::Baseline);
        emit changed();
    });
}

void RunCosts::forget(CostSide side) {
    std::erase_if(known_, [&](const auto &entry) { return std::get<CostSide>(entry.first) == side; });
    std::erase_if(requests_, [&](const auto &entry) { return entry.first.first == side; });
}

bool RunCosts::isBusy() const {
    return std::ranges::any_of(requests_, [](const auto &entry) {
        return !entry.second.isStarted || entry.second.task.isRunning();
    });
}

const Trace *RunCosts::finishedTrace(CostSide side) const {
    if (side == CostSide::Baseline)
        return selection_.baseline() ? selection_.baseline()->trace.get() : nullptr;
    return selection_.isCurrent() && !document_.isBusy() && !document_.failure() ? &selection_.trace()
                                                                                 : nullptr;
}

std::optional<RunRecipe> RunCosts::recipeOf(CostSide side) const {
    if (!finishedTrace(side))
        return std::nullopt;
    if (side == CostSide::Run)
        return RunRecipe(document_.request(), document_.limits);
    const Baseline &baseline = *selection_.baseline();
    return RunRecipe({.input = baseline.input,
                      .settings = baseline.settings,
                      .tracksLocations = document_.tracksLocations},
                     document_.limits);
}

const Result<Costs> *RunCosts::find(CostSide side, const std::string &function, StepIndex step) {
    if (!finishedTrace(side))
        return nullptr;
    const Key key{side, function, step};
    for (const Key &fitting : {Key{side, "", step}, key})
        if (const auto found = known_.find(fitting); found != known_.end())
            return &found->second;
    const auto [request, isNew] = requests_.try_emplace({side, function.empty()});
    if (isNew || request->second.key != key) {
        request->second = {key};
        pause_.start();
    }
    return nullptr;
}

void RunCosts::startRequests() {
    for (auto &[slot, request] : requests_) {
        const auto &[side, function, step] = request.key;
        std::optional<RunRecipe> recipe =
            std::exchange(request.isStarted, true) ? std::nullopt : recipeOf(side);
        if (!recipe)
            continue;
        // A run that went on to assembly need not be repeated.
        const auto recorded = step == lastStep ? finishedTrace(side)->costs() : decltype(Trace().costs())();
        request.task = recorded.empty()
                           ? measureAfter(std::move(*recipe), step, {.function = function})
                           : measure(std::move(*recipe), {.costs = *recorded.back(), .function = function});
        request.task.start([this, key = request.key](Result<Costs> costs) {
            known_.insert_or_assign(key, std::move(costs));
            QMetaObject::invokeMethod(this, &RunCosts::changed,
                                      Qt::QueuedConnection); // A slot may replace the task.
        });
    }
}

std::string RunCosts::selectedFunction(CostSide side) const {
    return side == CostSide::Baseline && !selection_.againstFunction().empty()
               ? selection_.againstFunction()
               : selection_.trace().nameAt(selection_.function(), selection_.reached());
}

QString RunCosts::changeFromBaseline() {
    // Of two compilers, one may be read as a log, which has no costs until they are asked for.
    const Baseline *baseline = selection_.baseline();
    const bool hasOtherCompiler = baseline && baseline->settings.compiler != document_.settings().compiler;
    if (!baseline ||
        (!hasOtherCompiler && (baseline->trace->costs().empty() || selection_.trace().costs().empty())))
        return {};
    const Result<Costs> *was = find(CostSide::Baseline, selectedFunction(CostSide::Baseline));
    const Result<Costs> *is = find(CostSide::Run, selectedFunction(CostSide::Run));
    if (!was || !is || !*was || !*is)
        return {};
    const std::string &other = selection_.againstFunction();
    return displayName(
        describeChange(**was, selectedFunction(CostSide::Baseline), **is, selectedFunction(CostSide::Run)) +
        (other.empty() ? "" : ", against " + readableName(other)));
}

} // namespace irscope
