/// The function list's model: the module, and each function defined at any step or in the baseline's result.
#pragma once

#include "analysis/runs/run_diff.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

namespace irscope {

/// Returns the comparison with the baseline, unless that is of two chosen functions only.
[[nodiscard]] inline const RunDiff *diffOfAllFunctions(const Selection &selection) {
    return selection.againstFunction().empty() ? selection.runDiff() : nullptr;
}

class FunctionModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Difference and Growth compare this run's result with the baseline's.
    enum Column : std::uint8_t { Name, Note, Changes, Size, Difference, Growth };
    /// The groups, in the order of the list. The module counts as the user's own.
    enum class Group : std::uint8_t { Own, Deleted, Library };
    static constexpr int SortRole = Qt::UserRole;

    FunctionModel(Selection &selection, const Appearance &appearance, QObject *parent);

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// Returns the function in a row, or None for the first row, which is the module.
    [[nodiscard]] ValueId functionAt(int row) const;
    [[nodiscard]] int rowOf(ValueId function) const;
    /// Returns the row's comparison with the baseline, or null if there is none.
    [[nodiscard]] const RunDiff::FunctionDiff *diffAt(int row) const;

    [[nodiscard]] Group groupAt(int row) const;
    /// Returns true if the row's short, full or mangled name contains the text.
    [[nodiscard]] bool matches(int row, const QString &text) const;
    /// Returns true if the text is the row's short or mangled name.
    [[nodiscard]] bool isNamed(int row, const QString &text) const;

private:
    /// The data of a row that is slow to compute.
    struct RowInfo {
        QString symbol;
        QString shortName;
        QString fullName;
        bool isLibrary = false;
    };

    /// Returns the row's function at the selected step, or in the baseline's result if only that has it.
    [[nodiscard]] ComparisonSide sideAt(int row) const;
    /// Computes this for all rows on first use, since overloads get their names together.
    [[nodiscard]] const RowInfo &infoAt(int row) const;
    [[nodiscard]] QFont fontAt(int row) const;
    [[nodiscard]] QVariant differenceData(const QModelIndex &index, int role) const;
    void reset();
    [[nodiscard]] int rowsInTrace() const;
    void countModuleChanges();

    Selection &selection_;
    const Appearance &appearance_;
    int rows_ = 0;
    int moduleChanges_ = 0;
    StepIndex counted_{};
    mutable std::vector<RowInfo> infos_;
};

} // namespace irscope
