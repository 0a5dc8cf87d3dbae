#include "views/panes/remarks/remark_model.h"

#include "views/widgets/widgets.h"

namespace irscope {

void RemarkModel::clearRemarks() {
    beginResetModel();
    remarks_ = {};
    rows_.clear();
    passes_.clear();
    filtered_ = inSystemHeaders_ = 0;
    endResetModel();
}

bool RemarkModel::passesFilter(const Remark &remark) {
    const Trace &trace = selection_.trace();
    passes_.insert(trace[remark.pass]);
    const auto hasText = [&](const std::string &text) {
        return QString::fromStdString(text).contains(filter_.text, Qt::CaseInsensitive);
    };
    if ((filter_.kind && remark.kind != filter_.kind) ||
        (!filter_.pass.empty() && trace[remark.pass] != filter_.pass) ||
        (filter_.function != ValueId::None && remark.functionId != filter_.function) ||
        (!filter_.text.isEmpty() && !hasText(remark.message) && !hasText(remark.function) &&
         !hasText(trace[remark.position.file])))
        return false;
    const bool isHidden = !filter_.showsSystemHeaders && isInSystemHeader(trace, remark);
    inSystemHeaders_ += isHidden;
    return !isHidden;
}

void RemarkModel::refresh(const Filter &filter) {
    if (std::exchange(filter_, filter) != filter) {
        beginResetModel();
        rows_.clear();
        filtered_ = inSystemHeaders_ = 0;
        endResetModel();
    }
    remarks_.extend(selection_.trace(), selection_.reached());
    std::vector<std::size_t> added;
    for (; filtered_ < remarks_.all().size(); ++filtered_)
        if (passesFilter(*remarks_.all()[filtered_].remark))
            added.push_back(filtered_);
    if (added.empty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + int(added.size()) - 1);
    rows_.insert(rows_.end(), added.begin(), added.end());
    endInsertRows();
    if (sortColumn_ >= 0)
        sortRows();
}

void RemarkModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    sortRows();
}

void RemarkModel::sortRows() {
    const Trace &trace = selection_.trace();
    beginResetModel();
    std::ranges::sort(rows_, {}, [&](std::size_t index) {
        const Remark &remark = *remarks_.all()[index].remark;
        const std::string_view text = sortColumn_ == Pass       ? trace[remark.pass]
                                      : sortColumn_ == Function ? remark.function
                                      : sortColumn_ == Place    ? trace[remark.position.file]
                                      : sortColumn_ == Message  ? remark.message
                                                                : trace[TextId::Empty];
        return std::tuple(text,
                          sortColumn_ == Kind    ? number(remark.kind)
                          : sortColumn_ == Place ? remark.position.line
                                                 : 0,
                          index);
    });
    if (sortColumn_ >= 0 && sortOrder_ == Qt::DescendingOrder)
        std::ranges::reverse(rows_);
    endResetModel();
}

int RemarkModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : int(rows_.size());
}

int RemarkModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant RemarkModel::data(const QModelIndex &index, int role) const {
    const Trace &trace = selection_.trace();
    const auto &[step, remark, count] = remarkAt(index.row());
    const Theme &theme = appearance_.theme();
    if (role == Qt::ForegroundRole && index.column() == Kind)
        return std::array{theme.added, theme.changed, theme.dimText}.at(number(remark->kind));
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
        return {};
    const QString text = index.column() == Kind
                             ? std::array{tr("Done"), tr("Missed"), tr("Note")}.at(number(remark->kind))
                         : index.column() == Pass     ? displayName(trace[remark->pass])
                         : index.column() == Function ? appearance_.nameOf(remark->function)
                         : index.column() == Message  ? appearance_.nameOf(messageWithLines(trace, *remark))
                         : remark->position.line == 0 ? QString()
                                                      : displayName(describe(trace, remark->position, {}));
    if (role == Qt::DisplayRole)
        return text;
    return plainTooltip(text + '\n' +
                        (count == 1 ? tr("At %1").arg(stepTitle(trace, step))
                                    : tr("%L1 times, last at %2").arg(count).arg(stepTitle(trace, step))));
}

QVariant RemarkModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignVCenter | Qt::AlignLeft);
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return std::array{tr("Kind"), tr("Pass"), tr("Function"), tr("Place"), tr("Remark")}.at(section);
}

} // namespace irscope
