/// The steps that can be walked through for the selected function: the input, the steps, the whole run,
/// and its comparison with the baseline if there is one.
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

    /// Otherwise only those that changed the function, failed, were skipped, diverge, or have a remark
    /// of one of irscope's own passes.
    void setListsAll(bool all);
    /// Also those whose pass says what it could not do.
    void setListsMissed(bool missed);
    /// Of the rows before that of the whole run.
    [[nodiscard]] const std::vector<StepIndex> &steps() const { return steps_; }
    /// -1 if the selected step is not listed.
    [[nodiscard]] int currentRow() const;
    void goToRow(int row);
    /// To the next (+1) or previous (-1) listed step. Both ways lead from the whole run into the steps.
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
    std::optional<StepIndex> divergence_; ///< Of the function.
    bool hasBaseline_ = false;
    bool all_ = false;
    bool missed_ = false;
};

} // namespace irscope
