/// The table model for the results of "Search all steps".
#pragma once

#include "analysis/history/search.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractTableModel>

namespace irscope {

class SearchMatchModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Number, Pass, Function, Effect, Text };

    SearchMatchModel(const Selection &selection, const Appearance &appearance, QObject *parent)
        : QAbstractTableModel(parent), selection_(selection), appearance_(appearance) {}

    /// Replaces the rows. The matches must come from the selection's trace.
    void show(std::vector<SearchMatch> searchMatches);
    /// If `all` is true, also lists steps that only change the number of matching lines.
    void setListsAll(bool all);
    [[nodiscard]] const SearchMatch &at(int row) const { return matches_[listed_.at(row)]; }

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString textOf(const SearchMatch &searchMatch, int column) const;

    const Selection &selection_;
    const Appearance &appearance_;
    std::vector<SearchMatch> matches_;
    std::vector<std::size_t> listed_;
    bool all_ = false;
};

} // namespace irscope
