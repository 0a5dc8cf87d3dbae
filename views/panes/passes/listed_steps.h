/// The steps that matter for the selected function. The list of changes, the timeline and the step keys use
/// them.
#pragma once

#include "workspace/selection.h"

class QAction;

namespace irscope {

class ListedSteps : public QObject {
    Q_OBJECT

public:
    explicit ListedSteps(Selection &selection);

    /// Returns the input, and each step that changed the function, failed, was skipped, printed something,
    /// diverges from the baseline, or has a remark from one of irscope's own passes.
    [[nodiscard]] const std::vector<StepIndex> &steps() const { return steps_; }
    [[nodiscard]] ValueId function() const { return function_; }
    /// Returns the step where the function diverges from the baseline.
    [[nodiscard]] std::optional<StepIndex> divergence() const { return divergence_; }
    /// Returns the checkable actions that list more steps.
    [[nodiscard]] QList<QAction *> options() const { return {missed_, all_}; }

    /// Restricts `walk` to the passes whose names contain the text.
    void setFilter(const QString &text);
    [[nodiscard]] bool isFiltered() const { return !filter_.isEmpty(); }
    [[nodiscard]] bool matches(std::string_view pass) const;
    [[nodiscard]] bool matches(StepIndex step) const;
    /// Selects the next (+1) or previous (-1) listed step; from "Whole run", the first or the last.
    void walk(int direction);

signals:
    /// The earlier steps are invalid, since the trace, the function or an option has changed.
    void rebuilt();
    void grew();
    void filterChanged();

private:
    [[nodiscard]] bool lists(StepIndex index) const;
    void rebuild();
    void scan();

    Selection &selection_;
    QAction *missed_;
    QAction *all_;
    std::vector<StepIndex> steps_;
    ValueId function_{};
    StepIndex scanned_{};
    std::optional<StepIndex> divergence_;
    QString filter_;
};

} // namespace irscope
