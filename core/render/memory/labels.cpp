#include "render/memory/labels.h"

#include "render/theme.h"

#include <QLocale>

#include <array>
#include <cmath>

namespace irscope {
namespace {

using Source = Allocation::Source;

constexpr qsizetype maxListed = 6;

QString exactly(std::int64_t bytes) {
    static const QLocale english(QLocale::English, QLocale::UnitedStates);
    return english.toString(qlonglong{bytes}) + " B";
}

QString listed(const QStringList &names) {
    return names.mid(0, maxListed).join(", ") +
           (names.size() > maxListed ? QStringLiteral(" and %1 more").arg(names.size() - maxListed) : "");
}

QString fromTo(const QString &before, const QString &after) {
    return before == after ? after : before + " → " + after;
}

QString blocksOf(const Buffer &buffer, bool begins) {
    QStringList names;
    for (const Buffer::Event &event : buffer.events)
        if (event.isStart == begins)
            names << displayName(event.blockName);
    names.removeDuplicates();
    return listed(names);
}

QString endingOf(const Buffer &buffer) {
    if (const QString ends = blocksOf(buffer, false); !ends.isEmpty())
        return "ends in " + ends;
    if (buffer.facts.source != Source::Call)
        return "lasts until the function returns";
    switch (buffer.facts.escape) {
    case Allocation::Escape::Returned:
        return "is returned to the caller";
    case Allocation::Escape::Stored:
        return "its pointer goes into memory, so it may be freed out of sight";
    case Allocation::Escape::Passed:
        return "is passed to another function, which may free it";
    default:
        return "is never freed";
    }
}

QString slotOf(const MemoryChart &chart, const Buffer &buffer) {
    QStringList others;
    for (const BufferChange &other : chart.buffers)
        if (other.after && &*other.after != &buffer && other.after->facts.slot == buffer.facts.slot)
            others << displayName(other.after->name);
    return QStringLiteral("Slot %1").arg(buffer.facts.slot) +
           (buffer.facts.slotBytes == Allocation::none ? "" : " (" + exactly(buffer.facts.slotBytes) + ")") +
           (others.isEmpty() ? "" : ", shared with " + listed(others));
}

QString stackOf(const MemoryTotals &before, const MemoryTotals &after) {
    QString text = "Stack: " + fromTo(exactly(before.stack), exactly(after.stack));
    if (after.stack != before.stack)
        text += (after.stack < before.stack ? " (−" : " (+") + exactly(std::abs(after.stack - before.stack)) +
                ")";
    if (after.slotCount > 0)
        text += " in " + displayCount(after.slotCount, "slot");
    if (after.peak < after.stack)
        text += ", at most " + exactly(after.peak) + " live at once";
    if (after.dynamicOnStack > 0)
        text += ", and " + displayCount(after.dynamicOnStack, "buffer") + " sized at run time";
    return text;
}

QString heapOf(const MemoryTotals &totals) {
    if (totals.onHeap == 0)
        return "none";
    if (totals.unsizedOnHeap == totals.onHeap)
        return displayCount(totals.onHeap, "buffer") + " sized at run time";
    return (totals.unsizedOnHeap > 0 ? "over " : "") + exactly(totals.heap) + " in " +
           displayCount(totals.onHeap, "buffer");
}

} // namespace

QString sizeText(std::int64_t bytes) {
    if (bytes == Allocation::none)
        return "run time";
    return bytes < 10'000'000 ? exactly(bytes) : QLocale::c().formattedDataSize(bytes, 1);
}

QString titleOf(const Buffer &buffer) {
    const bool saysMore = !buffer.variable.empty() && !buffer.name.starts_with(buffer.variable);
    return displayName(saysMore ? buffer.name + " (" + buffer.variable + ")" : buffer.name);
}

QString sizeOf(const BufferChange &change) {
    const QString latest = sizeText(change.latest().facts.bytes);
    return change.before ? fromTo(sizeText(change.before->facts.bytes), latest) : latest;
}

QString placementOf(const BufferChange &change) {
    const QString latest = change.after ? nameOf(change.after->facts.placement) : nameOf(change.changeKind);
    return change.before ? fromTo(nameOf(change.before->facts.placement), latest) : latest;
}

QString reasonOf(const Buffer &buffer) {
    QString detail = displayName(buffer.detail);
    switch (buffer.facts.source) {
    case Source::Alloca:
        return "an alloca in the entry block, so a fixed part of the frame";
    case Source::DynamicAlloca:
        return buffer.facts.bytes == Allocation::none
                   ? "an alloca whose size is known only at run time"
                   : "an alloca that is no fixed part of the frame, so it takes more stack each time it runs";
    case Source::Call:
        return detail.startsWith("_Znw") || detail.startsWith("??2")    ? "allocated by operator new"
               : detail.startsWith("_Zna") || detail.startsWith("??_U") ? "allocated by operator new[]"
               : detail.isEmpty()                                       ? "allocated by an indirect call"
                                                                        : "allocated by " + detail;
    case Source::Marker:
        return (detail == "adopted"  ? "adopts memory from elsewhere"
                : detail == "raised" ? "raised from a call of an allocator"
                                     : "asks for " + detail + " placement") +
               "; lower-allocations has yet to place it";
    case Source::Lowered:
        break;
    }
    return detail;
}

std::vector<std::pair<int, int>> blockRangesOf(const MemoryChart &chart, const BufferChange &change) {
    const ChangeKind foreign = change.after ? ChangeKind::Removed : ChangeKind::Added;
    std::vector<std::pair<int, int>> ranges;
    for (const LiveRange &liveRange : change.latest().liveRanges) {
        auto first = static_cast<int>(liveRange.from);
        int last = static_cast<int>(std::ceil(liveRange.to)) - 1;
        while (first < last && chart.columns[first].changeKind == foreign)
            ++first;
        while (first < last && chart.columns[last].changeKind == foreign)
            --last;
        if (!ranges.empty() && ranges.back().second >= first)
            ranges.back().second = last;
        else
            ranges.emplace_back(first, last);
    }
    return ranges;
}

QStringList describe(const MemoryChart &chart, const BufferChange &change) {
    const Buffer &buffer = change.latest();
    const Allocation &facts = buffer.facts;
    QStringList rows{titleOf(buffer) + ": " +
                     (facts.bytes == Allocation::none ? "sized at run time" : exactly(facts.bytes)) +
                     (facts.padding > 0 ? " and " + exactly(facts.padding) + " of padding" : "")};
    const auto add = [&](QString sentence) {
        sentence[0] = sentence[0].toUpper();
        rows << sentence;
    };
    const QString reason = reasonOf(buffer);
    add((change.after ? "" : "was ") + QString(nameOf(facts.placement)) +
        (reason.isEmpty() ? "" : ": " + reason));
    if (change.after && facts.slot != Allocation::none)
        add(slotOf(chart, buffer));
    if (const QString begins = blocksOf(buffer, true); !begins.isEmpty())
        add("begins in " + begins + "; " + endingOf(buffer));
    else if (facts.source == Source::Lowered)
        add("a later pass dropped the mark of its beginning; " + endingOf(buffer));
    else
        add(buffer.events.empty() ? "has no lifetime markers, so it is live throughout"
                                  : "is live from the entry; " + endingOf(buffer));
    if (!change.note.empty())
        add(displayName(change.note));
    if (change.before && change.after)
        add("before: " + titleOf(*change.before) + ", " + sizeText(change.before->facts.bytes) + ", " +
            nameOf(change.before->facts.placement));
    return rows;
}

QStringList summaryOf(const MemoryChart &chart) {
    const MemoryTotals &after = chart.after;
    const MemoryTotals before = chart.before.value_or(after);
    QStringList rest;
    if (before.onHeap + after.onHeap > 0)
        rest << "Heap: " + fromTo(heapOf(before), heapOf(after));
    if (before.requested + after.requested > 0)
        rest << "Not yet placed: " +
                    fromTo(QString::number(before.requested), QString::number(after.requested));
    QStringList rows{stackOf(before, after)};
    if (!rest.isEmpty())
        rows << rest.join(".  ");
    return rows;
}

ChangeKind changeKindOf(BufferChangeKind changeKind) {
    using enum ChangeKind;
    // A promoted or split buffer no longer exists.
    return std::array{Same, Changed, Added, Removed, Removed, Removed}.at(number(changeKind));
}

} // namespace irscope
