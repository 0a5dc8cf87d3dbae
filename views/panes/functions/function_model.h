/// The Functions pane's model: the module, and each function defined at any step or in the baseline's result.
#pragma once

#include "analysis/runs/run_diff.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

namespace irscope {

class FunctionModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Difference and Growth compare this run's result with the baseline's.
    enum Column : std::uint8_t { Name, Changes, Size, Difference, Growth };
    /// The role to filter on. Its data has both the demangled and the mangled name.
    static constexpr int SearchRole = Qt::UserRole;
    static constexpr int SortRole = Qt::UserRole + 1;

    FunctionModel(Selection &selection, const Appearance &appearance);

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// Returns the function in a row, or None for the first row, which is the module.
    [[nodiscard]] ValueId functionAt(int row) const;
    [[nodiscard]] int rowOf(ValueId function) const;
    /// Returns the row's comparison with the baseline, or null if there is none.
    [[nodiscard]] const RunDiff::FunctionDiff *diffAt(int row) const;

private:
    [[nodiscard]] QVariant differenceData(const QModelIndex &index, int role) const;
    void reset();
    [[nodiscard]] int rowsInTrace() const;
    void countModuleChanges();

    Selection &selection_;
    const Appearance &appearance_;
    int rows_ = 0;
    int moduleChanges_ = 0;
    StepIndex counted_{};
};

} // namespace irscope
