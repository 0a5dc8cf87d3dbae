#include "render/memory/rows.h"

#include "render/memory/labels.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

namespace irscope {
namespace {

/// Indexed by Placement; the last title is for removed buffers.
constexpr std::array sectionTitles{
    "Requested, not yet placed", "Heap", "Pseudostack", "Stack", "Register", "Gone"};

/// One buffer, or all the buffers that share a slot.
struct Group {
    std::vector<int> buffers;
    std::int64_t bytes = 0;
    bool isUnsized = false;
    bool hasChanged = false;
};

using Sections = std::array<std::vector<Group>, sectionTitles.size()>;

Sections sectionsOf(const MemoryChart &chart) {
    Sections sections;
    std::map<std::pair<Placement, int>, std::size_t> groupOfSlot;
    for (int i = 0; i < std::ssize(chart.buffers); ++i) {
        const BufferChange &change = chart.buffers[i];
        const Allocation &facts = change.latest().facts;
        std::vector<Group> &groups = change.after ? sections.at(number(facts.placement)) : sections.back();
        std::size_t groupIndex = groups.size();
        if (change.after && facts.slot != Allocation::none)
            groupIndex = groupOfSlot.try_emplace({facts.placement, facts.slot}, groupIndex).first->second;
        Group &group = groupIndex == groups.size() ? groups.emplace_back() : groups[groupIndex];
        group.buffers.push_back(i);
        group.bytes = std::max({group.bytes, facts.bytes, facts.slotBytes});
        group.isUnsized |= facts.bytes == Allocation::none;
        group.hasChanged |= change.changeKind != BufferChangeKind::Same;
    }
    return sections;
}

void addRows(std::vector<MemoryRow> &rows, const MemoryChart &chart, const Group &group) {
    const bool isShared = group.buffers.size() > 1;
    if (const Allocation &first = chart.buffers[group.buffers.front()].latest().facts; isShared)
        rows.push_back({MemoryRow::Kind::SharedSlot, QStringLiteral("slot %1").arg(first.slot),
                        sizeText(group.isUnsized ? Allocation::none : group.bytes),
                        QStringLiteral("shared by %1").arg(group.buffers.size()), group.buffers});
    for (const int index : group.buffers) {
        const BufferChange &change = chart.buffers[index];
        rows.push_back({isShared ? MemoryRow::Kind::SlotMember : MemoryRow::Kind::Buffer,
                        titleOf(change.latest()),
                        sizeOf(change),
                        placementOf(change),
                        {index}});
    }
}

} // namespace

std::vector<MemoryRow> rowsOf(const MemoryChart &chart, MemoryOrder order) {
    std::vector<MemoryRow> rows;
    Sections sections = sectionsOf(chart);
    for (std::size_t i = 0; i < sections.size(); ++i) {
        std::vector<Group> &groups = sections.at(i);
        if (order.onlyChanges)
            std::erase_if(groups, [](const Group &group) { return !group.hasChanged; });
        if (groups.empty())
            continue;
        if (order.largestFirst)
            std::ranges::sort(groups, {}, [](const Group &group) {
                return std::pair(group.isUnsized ? std::numeric_limits<std::int64_t>::min() : -group.bytes,
                                 group.buffers.front());
            });
        std::size_t count = 0;
        for (const Group &group : groups)
            count += group.buffers.size();
        rows.push_back(
            {MemoryRow::Kind::Section, QStringLiteral("%1 (%2)").arg(sectionTitles.at(i)).arg(count)});
        for (const Group &group : groups)
            addRows(rows, chart, group);
    }
    return rows;
}

} // namespace irscope
