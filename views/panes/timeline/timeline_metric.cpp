#include "views/panes/timeline/timeline_metric.h"

#include "render/theme.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"
#include "workspace/last_optimised.h"

#include <QActionGroup>
#include <QMenu>

namespace irscope {

TimelineMetric::TimelineMetric(const Selection &selection, const ListedSteps &listed, RunCosts &costs,
                               QWidget &parent)
    : selection_(selection), listed_(listed), costs_(costs),
      menu_(named("timelineMetric", new QMenu(tr("T&imeline"), &parent))) {
    auto *group = new QActionGroup(menu_);
    const std::array titles = {tr("&Instructions"), tr("&Bytes"), tr("Estimated &cycles")};
    for (std::size_t i = 0; i < titles.size(); ++i) {
        QAction *action = group->addAction(menu_->addAction(titles[i], this, [this, i] {
            metric_ = static_cast<Metric>(i);
            restart();
        }));
        action->setObjectName(QStringLiteral("timeline_") + metricNames[i]);
        action->setCheckable(true);
        action->setChecked(i == 0);
    }
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    pause_.callOnTimeout(this, &TimelineMetric::start);
    connect(&listed, &ListedSteps::rebuilt, this, &TimelineMetric::restart);
    connect(&costs, &RunCosts::changed, this, [this] {
        if (metric_ != Metric::Instructions && !sides_[0] && !pause_.isActive())
            pause_.start(); // The run may have ended.
    });
}

void TimelineMetric::restart() {
    for (std::optional<StepCosts> &side : sides_)
        side.reset();
    if (metric_ != Metric::Instructions)
        pause_.start();
    emit changed();
}

void TimelineMetric::start() {
    std::optional<RunRecipe> recipe =
        metric_ == Metric::Instructions ? std::nullopt : costs_.recipeOf(CostSide::Run);
    if (!recipe)
        return;
    const auto progressed = [this] { emit changed(); };
    sides_[0].emplace(std::move(*recipe), listed_.steps(), selection_.lastOptimised(), metric_,
                      costs_.selectedFunction(CostSide::Run), progressed);
    if (const Baseline *baseline = selection_.baseline()) {
        const Trace &trace = *baseline->trace;
        const std::string name = costs_.selectedFunction(CostSide::Baseline);
        const Result<ValueId> function =
            name.empty() ? ValueId::None : trace.findFunction(name, trace.latest());
        std::vector<StepIndex> steps;
        for (StepIndex step = StepIndex::Input; function && step <= trace.latest(); step = next(step))
            if (changes(trace[step], *function))
                steps.push_back(step);
        sides_[1].emplace(
            *costs_.recipeOf(CostSide::Baseline), steps,
            lastOptimisedStep(trace, baseline->settings.pipeline, StepIndex::Input, trace.latest()), metric_,
            name, progressed);
    }
    emit changed();
}

QString TimelineMetric::unit() const {
    return std::array{tr("instructions"), tr("bytes"), tr("cycles")}.at(number(metric_));
}

std::optional<double> TimelineMetric::find(CostSide side, ValueId function, StepIndex step) const {
    if (metric_ == Metric::Instructions)
        return sizeAt(side == CostSide::Run ? selection_.trace() : *selection_.baseline()->trace, function,
                      step);
    return sides_.at(number(side)) ? sides_.at(number(side))->at(step) : std::nullopt;
}

double TimelineMetric::at(CostSide side, ValueId function, StepIndex step) const {
    return find(side, function, step).value_or(0);
}

QString TimelineMetric::textAt(CostSide side, ValueId function, StepIndex step) const {
    const std::optional<double> figure = find(side, function, step);
    if (!figure)
        return isBusy() ? tr("…") : tr("–");
    return metric_ == Metric::Cycles ? "≈" + QString::fromStdString(formatAmount(*figure))
                                     : tr("%L1").arg(qint64(*figure));
}

QString TimelineMetric::problem() const {
    return sides_[0] && !sides_[0]->isBusy() ? displayName(sides_[0]->problem()) : QString();
}

bool TimelineMetric::isBusy() const {
    return pause_.isActive() ||
           std::ranges::any_of(sides_, [](const auto &side) { return side && side->isBusy(); });
}

} // namespace irscope
