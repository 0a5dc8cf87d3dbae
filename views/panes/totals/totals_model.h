/// The Totals pane's model: one row per pass, with its total time, runs, changes and remarks.
#pragma once

#include "analysis/history/totals.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

namespace irscope {

class TotalsModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t {
        Pass,
        Time,
        Share,
        Runs,
        Changes,
        Growth,
        BaselineGrowth,
        Missed,
        Skips,
        ColumnCount
    };
    static constexpr int sortRole = Qt::UserRole;

    explicit TotalsModel(const Selection &selection) : selection_(selection) {}

    /// Adds the new steps of the selection's trace, for one function or, with None, for the module.
    void refresh(ValueId function);
    /// Clears the totals. Call this when the trace, the baseline or their diff is replaced.
    void clearTotals();
    /// Returns nothing for a pass that only the baseline has.
    [[nodiscard]] std::optional<TextId> passAt(int row) const {
        return rows_.at(row).isOwn ? std::optional(rows_[row].own.pass) : std::nullopt;
    }

    [[nodiscard]] int rowCount(const QModelIndex &parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row {
        std::string pass;
        PassTotal own;
        bool isOwn = true;
        std::optional<std::int64_t> baselineGrowth;
    };

    void readBaseline();

    const Selection &selection_;
    ValueId function_{};
    Totals totals_;
    /// The growth of each of the baseline's passes. It is read again after `clearTotals`.
    std::optional<std::map<std::string, std::int64_t>> baseline_;
    std::vector<Row> rows_;
    double microseconds_ = 0;
};

} // namespace irscope
