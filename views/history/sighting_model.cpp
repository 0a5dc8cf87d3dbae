#include "views/history/sighting_model.h"

#include "views/common/widgets.h"

namespace irscope {

void SightingModel::show(std::vector<Sighting> sightings) {
    beginResetModel();
    sightings_ = std::move(sightings);
    listed_.clear();
    for (std::size_t i = 0; i < sightings_.size(); ++i)
        if (all_ || sightings_[i].isTurn())
            listed_.push_back(i);
    endResetModel();
}

void SightingModel::setListsAll(bool all) {
    all_ = all;
    show(std::move(sightings_));
}

int SightingModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : int(listed_.size());
}

int SightingModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : Text + 1;
}

QString SightingModel::textOf(const Sighting &sighting, int column) const {
    constexpr std::size_t longestLine = 1000;
    const Trace &trace = selection_.trace();
    switch (column) {
    case Number:
        return QString::number(number(sighting.step));
    case Pass:
        return sighting.step == StepIndex::Input ? tr("Input")
                                                 : displayed(trace[trace[sighting.step].start.pass]);
    case Function: {
        const QString title = functionTitle(trace, sighting.part, sighting.step);
        return title.isEmpty() ? functionTitle(trace, ValueId::None, sighting.step) : title;
    }
    case Effect:
        return QStringLiteral("%1, %L2 → %L3").arg(sighting.kind()).arg(sighting.before).arg(sighting.after);
    default:
        return displayed(std::string_view(sighting.line).substr(0, longestLine));
    }
}

QVariant SightingModel::data(const QModelIndex &index, int role) const {
    if (!index.isValid())
        return {};
    const Sighting &sighting = at(index.row());
    const Theme &theme = appearance_.theme();
    if (role == Qt::DisplayRole)
        return textOf(sighting, index.column());
    if (role == Qt::ToolTipRole)
        return plainTooltip(textOf(sighting, index.column()));
    if (role == Qt::TextAlignmentRole && index.column() == Number)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ForegroundRole && index.column() == Number)
        return theme.faint;
    if (role == Qt::ForegroundRole && index.column() == Effect)
        return sighting.after > sighting.before ? theme.added : theme.removed;
    if (role == Qt::FontRole && index.column() == Text)
        return codeFont(QFontInfo(QFont()).pixelSize());
    return {};
}

QVariant SightingModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole && section == Number)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Step"), tr("Pass"), tr("In"), tr("Lines with the text"), tr("Such as")}.value(
        section);
}

} // namespace irscope
