#include "render/memory/chart_layout.h"

#include "layout/loops.h"
#include "render/theme.h"

#include <algorithm>
#include <cmath>

namespace irscope {
namespace {

constexpr int longestName = 22;
constexpr double narrowestAxis = 160;
constexpr double slantedSpacing = 15;
/// Leaves room for the last slanted name and for the minimap.
constexpr double rightMargin = 44;
constexpr double eventReach = 5;

/// Returns a column's relative width, which grows with the number of lifetime events in its block.
double weightOf(const MemoryChart::Column &column) {
    return 1 + std::min(column.events, 24);
}

std::vector<int> loopDepthsOf(const MemoryChart &chart) {
    std::vector<int> depths(chart.columns.size());
    if (chart.edges.empty())
        return depths;
    // Node 0 must be the entry block, so skip any removed blocks before it.
    const auto isThere = [](const MemoryChart::Column &column) {
        return column.changeKind != ChangeKind::Removed;
    };
    const auto entry = static_cast<int>(std::ranges::find_if(chart.columns, isThere) - chart.columns.begin());
    Graph graph{.nodes = std::vector<Size>(depths.size() - entry)};
    for (const auto &[from, to] : chart.edges)
        graph.edges.push_back({from - entry, to - entry});
    const LoopForest forest = findLoops(graph);
    for (std::size_t node = 0; node < graph.nodes.size(); ++node)
        if (forest.innermost[node] >= 0)
            depths[node + entry] = forest.loops[forest.innermost[node]].depth;
    return depths;
}

} // namespace

MemoryChartLayout::MemoryChartLayout(MemoryChart shown, MemoryOrder order)
    : chart(std::move(shown)), rows(rowsOf(chart, order)), loopDepths(loopDepthsOf(chart)) {
    double names = widthOf("Buffer");
    double sizes = widthOf("Size");
    double placements = widthOf("Placement");
    for (const MemoryRow &row : rows) {
        if (row.kind == MemoryRow::Kind::Section)
            continue;
        names = std::max(names, std::min(widthOf(row.title), longestName * advance) +
                                    (row.kind == MemoryRow::Kind::SlotMember ? slotMemberIndent : 0));
        sizes = std::max(sizes, widthOf(row.size));
        placements = std::max(placements, widthOf(row.placement));
    }
    nameRight = signWidth + names;
    sizeRight = nameRight + gap + sizes;
    labelsWidth = std::ceil(sizeRight + gap + placements + gap);
}

double MemoryChartLayout::widthOf(const QString &text) {
    return advance * displayColumns(text);
}

QString MemoryChartLayout::headingOf(int column) const {
    const MemoryChart::Column &block = chart.columns[column];
    return (block.changeKind == ChangeKind::Added     ? "+"
            : block.changeKind == ChangeKind::Removed ? "−"
                                                      : "") +
           displayName(block.name);
}

void MemoryChartLayout::layOut(double width, bool wideBlocks) {
    double weights = 0;
    for (const MemoryChart::Column &column : chart.columns)
        weights += weightOf(column);
    const double room = std::max(width - labelsWidth - rightMargin, narrowestAxis);
    const double unit = std::max(room / std::max(weights, 1.0), wideBlocks ? slantedSpacing : 0);
    borders = {labelsWidth};
    for (const MemoryChart::Column &column : chart.columns)
        borders.push_back(borders.back() + unit * weightOf(column));

    const auto count = static_cast<int>(chart.columns.size());
    slantsNames = false;
    for (int i = 0; i < count && !slantsNames; ++i)
        slantsNames = widthOf(headingOf(i)) + 6 > borders[i + 1] - borders[i];
    labelledColumns.clear();
    double longest = 0;
    for (int i = 0; i < count; ++i)
        if (!slantsNames || labelledColumns.empty() ||
            xOf(i + 0.5) - xOf(labelledColumns.back() + 0.5) > slantedSpacing - 0.5) {
            labelledColumns.push_back(i);
            longest = std::max(longest, std::min(widthOf(headingOf(i)), slantedCharacters * advance));
        }
    // The names rise at 60 degrees.
    headerHeight =
        std::ceil((slantsNames ? std::max(longest * 0.87 + 10, rowHeight) : rowHeight) + loopsHeight);
    size = {std::floor(borders.back() + rightMargin + 0.01), topOf(static_cast<int>(rows.size()))};
}

double MemoryChartLayout::xOf(double at) const {
    const auto column = std::min(static_cast<std::size_t>(at), borders.size() - 2);
    return std::lerp(borders[column], borders[column + 1], at - static_cast<double>(column));
}

int MemoryChartLayout::columnAt(double x) const {
    const auto right = static_cast<int>(std::ranges::upper_bound(borders, x) - borders.begin());
    return std::max(std::min(right, static_cast<int>(chart.columns.size())) - 1, 0);
}

MemoryChartLayout::Hit MemoryChartLayout::hitAt(QPointF point, QPointF corner) const {
    Hit hit;
    const bool isOnAxis = point.x() >= corner.x() + labelsWidth;
    if (point.y() < corner.y() + headerHeight) {
        // Follow the slant of the name down to its column.
        const double rise = slantsNames ? corner.y() + headerHeight - loopsHeight - point.y() : 0;
        const double x = point.x() - std::max(rise, 0.0) * 0.58;
        if (isOnAxis && x < borders.back())
            hit.column = columnAt(x);
        return hit;
    }
    if (isOnAxis && point.x() < borders.back())
        hit.column = columnAt(point.x());
    if (point.y() >= size.height())
        return hit;
    hit.row = static_cast<int>((point.y() - headerHeight) / rowHeight);
    const MemoryRow &row = rows[hit.row];
    double nearest = eventReach;
    for (const int index : row.buffers) {
        const Buffer &buffer = chart.buffers[index].latest();
        const auto isUnder = [&](const LiveRange &liveRange) {
            return isOnAxis && xOf(liveRange.from) <= point.x() && point.x() <= xOf(liveRange.to);
        };
        if (!hit.event && (row.isBuffer() || std::ranges::any_of(buffer.liveRanges, isUnder)))
            hit.buffer = index;
        for (const Buffer::Event &event : buffer.events)
            if (isOnAxis && event.at >= 0 && std::abs(xOf(event.at) - point.x()) < nearest) {
                nearest = std::abs(xOf(event.at) - point.x());
                hit.buffer = index;
                hit.event = &event;
            }
    }
    return hit;
}

int MemoryChartLayout::rowOf(ValueId instruction) const {
    int slot = -1;
    for (int i = 0; instruction != ValueId::None && i < std::ssize(rows); ++i) {
        if (rows[i].buffers.empty())
            continue;
        const BufferChange &change = chart.buffers[rows[i].buffers.front()];
        const auto isOf = [&](const std::optional<Buffer> &buffer) {
            return buffer &&
                   (buffer->facts.id == instruction ||
                    std::ranges::count(buffer->events, instruction, &Buffer::Event::instruction) > 0);
        };
        if (rows[i].isBuffer() && (isOf(change.after) || (chart.sharesIds && isOf(change.before))))
            return i;
        if (slot < 0 && change.after && change.after->facts.storage == instruction)
            slot = i;
    }
    return slot;
}

} // namespace irscope
