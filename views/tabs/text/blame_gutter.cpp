#include "views/tabs/text/blame_gutter.h"

#include "render/theme.h"
#include "views/widgets/widgets.h"

namespace irscope {

BlameGutter::BlameGutter(const Selection &selection) : selection_(selection) {
    connect(&selection, &Selection::traceReplaced, this, [this] { blameIndexes_.clear(); });
}

std::optional<BlameGutter::Entry> BlameGutter::entryOf(const Cell &cell) {
    const ComparisonSide side = cell.isAfter ? selection_.after() : selection_.before();
    if (!cell.line || cell.begin != 0 || cell.line->kind == LineKind::Comment ||
        &side.trace != &selection_.trace())
        return std::nullopt;
    if (std::exchange(function_, side.function) != side.function)
        blameIndexes_.clear();
    const bool isOutline = function_ == ValueId::None;
    const ValueId value = cell.line->value;
    const ValueId global = isOutline ? value : function_;
    BlameIndex &blameIndex = blameIndexes_
                                 .try_emplace(global, side.trace, global,
                                              isOutline ? BlameIndex::Depth::Head : BlameIndex::Depth::Body)
                                 .first->second;
    blameIndex.extendTo(side.step);
    const std::optional<Blame> blame = blameIndex.blame(value, side.step);
    if (!blame)
        return std::nullopt;

    Entry entry{*blame, blame->created};
    if (blame->moved)
        entry = {*blame, *blame->moved, LineChange::MovedTo};
    if (blame->changed >= entry.step)
        entry = {*blame, *blame->changed, LineChange::Changed};
    for (const BlameIndex::Entry &past : blameIndex.entriesOf(value, side.step))
        if (past.step <= entry.step)
            entry.value = past.value;
    return entry;
}

QString BlameGutter::labelOf(const Entry &entry) const {
    if (entry.step == StepIndex::Input)
        return tr(" input");
    const Trace &trace = selection_.trace();
    const QString label =
        signOf(entry.mark) + QString::number(number(entry.step)) + ' ' + passTitle(trace, entry.step);
    return label.size() > columns ? label.left(columns - 1) + "…" : label;
}

QString BlameGutter::tipOf(const Entry &entry) const {
    const Trace &trace = selection_.trace();
    const Blame &blame = entry.blame;
    QStringList lines{blame.created == StepIndex::Input
                          ? tr("In the input")
                          : tr("Created by %1").arg(stepTitle(trace, blame.created))};
    if (blame.changed)
        lines << tr("Last changed by %1").arg(stepTitle(trace, *blame.changed));
    if (blame.moved)
        lines << tr("Last moved by %1").arg(stepTitle(trace, *blame.moved));
    return lines.join('\n');
}

} // namespace irscope
