/// The Steps pane's model. Its rows are the input, the selected function's steps, the whole run, and the
/// comparison with the baseline if there is one.
#pragma once

#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

namespace irscope {

class StepModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Number, Pass, Effect };

    StepModel(Selection &selection, const Appearance &appearance);

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// If `all` is false, lists only steps that changed the function, failed, were skipped, diverge from the
    /// baseline, or have a remark from one of irscope's own passes.
    void setListsAll(bool all);
    /// If `missed` is true, also lists steps that have a missed-optimisation remark.
    void setListsMissed(bool missed);
    /// Returns the listed steps, which are the rows above "Whole run".
    [[nodiscard]] const std::vector<StepIndex> &steps() const { return steps_; }
    /// Returns the row of the selected step, or -1 if it is not listed.
    [[nodiscard]] int currentRow() const;
    void goToRow(int row);
    /// Selects the next (+1) or previous (-1) listed step; from "Whole run", the first or the last.
    void walk(int direction);

private:
    [[nodiscard]] bool lists(StepIndex index) const;
    [[nodiscard]] QString effectOf(StepIndex index) const;
    [[nodiscard]] QVariant comparisonData(int column, int role) const;
    void rebuild();
    [[nodiscard]] std::vector<StepIndex> takeNewSteps();

    Selection &selection_;
    const Appearance &appearance_;
    std::vector<StepIndex> steps_;
    ValueId function_{};
    StepIndex scanned_{};
    std::optional<StepIndex> divergence_; ///< The step where the function diverges from the baseline.
    bool hasBaseline_ = false;
    bool all_ = false;
    bool missed_ = false;
};

} // namespace irscope
