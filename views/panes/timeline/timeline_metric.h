/// What the timeline's bars stand for: instructions, or else bytes or cycles, which are measured in the
/// background.
#pragma once

#include "views/panes/cost/run_costs.h"
#include "views/panes/passes/listed_steps.h"
#include "views/panes/timeline/step_costs.h"

class QMenu;

namespace irscope {

class TimelineMetric : public QObject {
    Q_OBJECT

public:
    /// `parent` owns the menu.
    TimelineMetric(const Selection &selection, const ListedSteps &listed, RunCosts &costs, QWidget &parent);

    /// Returns the menu in which the metric is chosen.
    [[nodiscard]] QMenu &menu() const { return *menu_; }
    /// Returns "instructions", "bytes" or "cycles".
    [[nodiscard]] QString unit() const;
    /// Returns the figure of the selected function after a step; 0 while it is not known. `function` is its
    /// id on that side.
    [[nodiscard]] double at(CostSide side, ValueId function, StepIndex step) const;
    /// Returns the same as text, which is "…" while it is being measured.
    [[nodiscard]] QString textAt(CostSide side, ValueId function, StepIndex step) const;
    /// Returns why there are no figures; empty if there are.
    [[nodiscard]] QString problem() const;
    [[nodiscard]] bool isBusy() const;

signals:
    void changed();

private:
    [[nodiscard]] std::optional<double> find(CostSide side, ValueId function, StepIndex step) const;
    void restart();
    void start();

    const Selection &selection_;
    const ListedSteps &listed_;
    RunCosts &costs_;
    QMenu *menu_;
    Metric metric_ = Metric::Instructions;
    QTimer pause_;
    std::array<std::optional<StepCosts>, 2> sides_;
};

} // namespace irscope
