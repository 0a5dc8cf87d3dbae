#include "views/panes/history/search_match_model.h"

#include "views/widgets/function_name.h"
#include "views/widgets/widgets.h"

namespace irscope {

void SearchMatchModel::show(std::vector<SearchMatch> searchMatches) {
    beginResetModel();
    matches_ = std::move(searchMatches);
    listed_.clear();
    for (std::size_t i = 0; i < matches_.size(); ++i)
        if (all_ || matches_[i].appearsOrDisappears())
            listed_.push_back(i);
    endResetModel();
}

void SearchMatchModel::setListsAll(bool all) {
    all_ = all;
    show(std::move(matches_));
}

int SearchMatchModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : int(listed_.size());
}

int SearchMatchModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : Text + 1;
}

QString SearchMatchModel::textOf(const SearchMatch &searchMatch, int column) const {
    constexpr std::size_t longestLine = 1000;
    const Trace &trace = selection_.trace();
    switch (column) {
    case Number:
        return QString::number(number(searchMatch.step));
    case Pass:
        return searchMatch.step == StepIndex::Input ? tr("Input") : passTitle(trace, searchMatch.step);
    case Function: {
        const QString title = functionName(appearance_, trace, searchMatch.global, searchMatch.step);
        return title.isEmpty() ? functionName(appearance_, trace, ValueId::None, searchMatch.step) : title;
    }
    case Effect:
        return QStringLiteral("%1, %L2 → %L3")
            .arg(searchMatch.kind())
            .arg(searchMatch.before)
            .arg(searchMatch.after);
    default:
        return appearance_.nameOf(std::string_view(searchMatch.line).substr(0, longestLine));
    }
}

QVariant SearchMatchModel::data(const QModelIndex &index, int role) const {
    if (!index.isValid())
        return {};
    const SearchMatch &searchMatch = at(index.row());
    const Theme &theme = appearance_.theme();
    if (role == Qt::DisplayRole)
        return textOf(searchMatch, index.column());
    if (role == Qt::ToolTipRole)
        return plainTooltip(textOf(searchMatch, index.column()));
    if (role == Qt::TextAlignmentRole && index.column() == Number)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ForegroundRole && index.column() == Number)
        return theme.dimText;
    if (role == Qt::ForegroundRole && index.column() == Effect)
        return searchMatch.after > searchMatch.before ? theme.added : theme.removed;
    if (role == Qt::FontRole && index.column() == Text)
        return codeFont(QFontInfo(QFont()).pixelSize());
    return {};
}

QVariant SearchMatchModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole && section == Number)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Step"), tr("Pass"), tr("In"), tr("Lines with the text"), tr("Example")}.value(
        section);
}

} // namespace irscope
