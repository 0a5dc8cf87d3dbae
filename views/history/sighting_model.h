/// The results of a search of all steps, as a table.
#pragma once

#include "diff/search.h"
#include "document/selection.h"
#include "views/common/appearance.h"

#include <QAbstractTableModel>

namespace irscope {

class SightingModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Number, Pass, Function, Effect, Text };

    SightingModel(const Selection &selection, const Appearance &appearance, QObject *parent)
        : QAbstractTableModel(parent), selection_(selection), appearance_(appearance) {}

    /// They must be of the selection's trace.
    void show(std::vector<Sighting> sightings);
    /// Whether steps that only change the number of matching lines are listed too.
    void setListsAll(bool all);
    [[nodiscard]] const Sighting &at(int row) const { return sightings_[listed_.at(row)]; }

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString textOf(const Sighting &sighting, int column) const;

    const Selection &selection_;
    const Appearance &appearance_;
    std::vector<Sighting> sightings_;
    std::vector<std::size_t> listed_;
    bool all_ = false;
};

} // namespace irscope
