/// The Remarks pane's model: a row for each distinct remark of the run that passes the filters.
#pragma once

#include "analysis/explain/remarks.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

#include <set>

namespace irscope {

class RemarkModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Kind, Pass, Function, Place, Message, ColumnCount };

    struct Filter {
        std::optional<Remark::Kind> kind;
        std::string pass;   ///< Empty for all.
        ValueId function{}; ///< None for all.
        bool showsSystemHeaders = false;
        QString text;
        bool operator==(const Filter &) const = default;
    };

    RemarkModel(const Selection &selection, const Appearance &appearance)
        : selection_(selection), appearance_(appearance) {}

    /// Adds the new steps of the selection's trace.
    void refresh(const Filter &filter);
    /// Call this when the trace is replaced.
    void clearRemarks();
    [[nodiscard]] const RunRemark &remarkAt(int row) const { return remarks_.all()[rows_.at(row)]; }
    [[nodiscard]] const std::set<std::string> &passes() const { return passes_; }
    /// Returns how many remarks are left out only because they are in system headers.
    [[nodiscard]] int inSystemHeaders() const { return inSystemHeaders_; }

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    [[nodiscard]] bool passesFilter(const Remark &remark);
    void sortRows();

    const Selection &selection_;
    const Appearance &appearance_;
    DistinctRemarks remarks_;
    Filter filter_;
    std::size_t filtered_ = 0; ///< How many of the remarks have been through the filter.
    std::vector<std::size_t> rows_;
    std::set<std::string> passes_;
    int inSystemHeaders_ = 0;
    int sortColumn_ = -1; ///< -1 for the order of the run.
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace irscope
