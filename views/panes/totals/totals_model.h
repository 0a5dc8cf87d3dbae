/// The Totals pane's model: one row per pass, with its total time, runs, changes and remarks.
#pragma once

#include "analysis/history/totals.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

namespace irscope {

class TotalsModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Pass, Time, Share, Runs, Changes, Growth, Missed, Skips, ColumnCount };
    static constexpr int sortRole = Qt::UserRole;

    explicit TotalsModel(const Selection &selection) : selection_(selection) {}

    /// Adds the new steps of the selection's trace, for one function or, with None, for the module.
    void refresh(ValueId function);
    /// Clears the totals. Call this when the trace is replaced.
    void clearTotals();
    [[nodiscard]] TextId passAt(int row) const { return rows_.at(row).pass; }

    [[nodiscard]] int rowCount(const QModelIndex &parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const Selection &selection_;
    ValueId function_{};
    Totals totals_;
    std::vector<PassTotal> rows_;
    double microseconds_ = 0;
};

} // namespace irscope
