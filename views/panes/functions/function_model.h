/// The module, and every function that has a body at some step or in the baseline's result.
#pragma once

#include "analysis/runs/run_diff.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

namespace irscope {

class FunctionModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The last two compare the results with the baseline's.
    enum Column : std::uint8_t { Name, Changes, Size, Difference, Growth };
    /// Both the demangled and the real name, to filter on.
    static constexpr int SearchRole = Qt::UserRole;
    static constexpr int SortRole = Qt::UserRole + 1;

    FunctionModel(Selection &selection, const Appearance &appearance);

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// None for the module's row, which is the first.
    [[nodiscard]] ValueId functionAt(int row) const;
    [[nodiscard]] int rowOf(ValueId function) const;
    /// Null while there is no comparison with a baseline.
    [[nodiscard]] const RunDiff::FunctionDiff *partAt(int row) const;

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
