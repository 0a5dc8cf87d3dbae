#include "views/tabs/memory/memory_pane.h"

#include "render/memory/labels.h"
#include "render/memory/picture.h"
#include "views/widgets/widgets.h"

#include <QScopedValueRollback>

#include <algorithm>
#include <utility>

namespace irscope {

MemoryPane::MemoryPane(Selection &selection, const Appearance &appearance)
    : Canvas(appearance, Content::Sheet), selection_(selection) {
    describe = [this](QPointF point) { return describeAt(point); };
    selectedPoint = [this]() -> std::optional<QPointF> {
        if (row_ < 0 && column_ < 0)
            return std::nullopt;
        return row_ < 0 ? QPointF(layout_->xOf(column_ + 0.5), visible().top() + 1)
                        : QPointF(visible().left() + MemoryChartLayout::signWidth,
                                  layout_->topOf(row_) + MemoryChartLayout::rowHeight / 2);
    };
    accessibleItems.count = [this] { return layout_ ? static_cast<int>(layout_->rows.size()) : 0; };
    accessibleItems.item = [this](int index) {
        const MemoryRow &row = layout_->rows[index];
        const MemoryChart &chart = layout_->chart;
        return AccessibleItems::Item{
            QStringList{row.title, row.size, row.placement}.join(' ').trimmed(),
            rectOnScreen({0, layout_->topOf(index), layout_->size.width(), MemoryChartLayout::rowHeight}),
            row.isBuffer() ? irscope::describe(chart, chart.buffers[row.buffers.front()]).join('\n')
                           : QString()};
    };
    accessibleItems.current = [this] { return row_; };
    accessibleItems.select = [this](int index) {
        if (layout_->rows[index].isBuffer())
            chooseRow(index);
    };
    connect(this, &Canvas::arrowKeyPressed, this, &MemoryPane::moveSelection);
    connect(this, &Canvas::viewportResized, this, &MemoryPane::layOut);
    connect(this, &Canvas::clicked, this, [this](QPointF point) {
        const MemoryChartLayout::Hit hit = layout_->hitAt(point, visible().topLeft());
        choose(hit);
        if (hit.column < 0)
            revealRow(row_);
    });
    connect(&selection, &Selection::focusChanged, this, [this] {
        if (!isChoosing_)
            followSelection();
    });
}

void MemoryPane::present(std::shared_ptr<MemoryChartLayout> layout, bool wideBlocks) {
    const bool isAnother = !layout_ || layout_->chart.function != layout->chart.function;
    layout_ = std::move(layout);
    wideBlocks_ = wideBlocks;
    layOut();
    if (isAnother)
        place({}, {});
    followSelection();
    if (row_ >= 0)
        return;
    // If no changed buffer is in view, scroll to the first one.
    const auto hasChanged = [&](const MemoryRow &row) {
        return row.isBuffer() &&
               layout_->chart.buffers[row.buffers.front()].changeKind != BufferChangeKind::Same;
    };
    const std::vector<MemoryRow> &rows = layout_->rows;
    const auto first =
        std::min(static_cast<std::size_t>(visible().top() / MemoryChartLayout::rowHeight), rows.size());
    const auto inView = static_cast<std::size_t>(std::max(visible().height() - layout_->headerHeight, 0.0) /
                                                 MemoryChartLayout::rowHeight);
    if (const auto firstChanged = std::ranges::find_if(rows, hasChanged);
        firstChanged != rows.end() && !selection_.isWholeRun() &&
        std::ranges::none_of(std::span(rows).subspan(first, std::min(inView, rows.size() - first)),
                             hasChanged))
        revealRow(static_cast<int>(firstChanged - rows.begin()));
}

void MemoryPane::showNothing(const QString &message) {
    layout_.reset();
    row_ = column_ = -1;
    setMessage(message);
}

void MemoryPane::layOut() {
    if (!layout_)
        return;
    layout_->layOut(visible().width(), wideBlocks_);
    setPicture(layout_->size, [this](QPainter &painter, const QRectF &part, double scale) {
        paintMemory(painter, *layout_, appearance_.theme(), {part, scale, row_, column_, searchText_});
    });
}

void MemoryPane::followSelection() {
    if (!layout_)
        return;
    const std::vector<MemoryChart::Column> &columns = layout_->chart.columns;
    const auto block = std::ranges::find_if(columns, [&](const MemoryChart::Column &column) {
        return column.id == selection_.block() &&
               (layout_->chart.sharesIds || column.changeKind != ChangeKind::Removed);
    });
    column_ = block == columns.end() ? -1 : static_cast<int>(block - columns.begin());
    row_ = layout_->rowOf(selection_.value());
    revealRow(row_);
    update();
}

/// Scrolls to a row and its buffer's start, or else to the selected block, clear of the labels and header.
void MemoryPane::revealRow(int row) {
    const QRectF free = visible().adjusted(layout_->labelsWidth, layout_->headerHeight, 0, 0);
    QPointF corner = visible().topLeft();
    if (const double top = layout_->topOf(row);
        row >= 0 && (top < free.top() || top + MemoryChartLayout::rowHeight > free.bottom()))
        corner.ry() += top - free.top() - free.height() / 3;
    double x = column_ < 0 ? free.left() : layout_->xOf(column_ + 0.5);
    if (row >= 0) {
        // An alloca is in the entry block, which may be far from its live range.
        const Buffer &buffer = layout_->chart.buffers[layout_->rows[row].buffers.front()].latest();
        auto event = std::ranges::find(buffer.events, selection_.value(), &Buffer::Event::instruction);
        if (event == buffer.events.end())
            event = std::ranges::find(buffer.events, true, &Buffer::Event::isStart);
        if (event != buffer.events.end() && event->at >= 0)
            x = layout_->xOf(event->at);
    }
    if (x < free.left() || x > free.right())
        corner.rx() += x - free.center().x();
    place(corner, {});
}

QString MemoryPane::describeAt(QPointF point) const {
    const MemoryChartLayout::Hit hit = layout_->hitAt(point, visible().topLeft());
    const MemoryChart &chart = layout_->chart;
    QStringList lines;
    if (hit.buffer >= 0) {
        lines = irscope::describe(chart, chart.buffers[hit.buffer]);
    } else if (hit.row >= 0 && layout_->rows[hit.row].kind == MemoryRow::Kind::SharedSlot) {
        lines << tr("These buffers share one slot, at different times.");
    }
    if (hit.column >= 0) {
        const MemoryChart::Column &column = chart.columns[hit.column];
        const int depth = layout_->loopDepths[hit.column];
        lines << tr("Block %1").arg(displayName(column.name)) +
                     (column.changeKind == ChangeKind::Same
                          ? ""
                          : QStringLiteral(" (%1)").arg(nameOf(column.changeKind))) +
                     (depth == 0 ? "" : tr(", at loop depth %1").arg(depth));
    }
    return lines.join('\n');
}

void MemoryPane::choose(const MemoryChartLayout::Hit &hit) {
    const MemoryChart &chart = layout_->chart;
    ValueId block = ValueId::None;
    ValueId value = ValueId::None;
    int row = -1;
    if (hit.buffer >= 0) {
        const Buffer &buffer = chart.buffers[hit.buffer].latest();
        // A buffer that only the baseline has cannot be selected: its ids are not valid in this trace.
        if (chart.sharesIds || chart.buffers[hit.buffer].after) {
            block = hit.event ? hit.event->block : buffer.block;
            value = hit.event ? hit.event->instruction : buffer.facts.id;
        }
        for (row = hit.row;
             !layout_->rows[row].isBuffer() || layout_->rows[row].buffers.front() != hit.buffer;)
            ++row;
    } else if (hit.column >= 0 &&
               (chart.sharesIds || chart.columns[hit.column].changeKind != ChangeKind::Removed)) {
        block = chart.columns[hit.column].id;
    }
    const QScopedValueRollback choosing(isChoosing_, true);
    selection_.focus(block, value);
    const auto column = std::ranges::find(chart.columns, block, &MemoryChart::Column::id);
    column_ = column == chart.columns.end() ? -1 : static_cast<int>(column - chart.columns.begin());
    row_ = row; // The selection is not enough: one instruction can be an event of two buffers.
    update();
}

void MemoryPane::chooseRow(int row) {
    choose({.row = row, .buffer = layout_->rows[row].buffers.front()});
}

void MemoryPane::moveSelection(int across, int down) {
    const std::vector<MemoryRow> &rows = layout_->rows;
    if (across != 0) {
        const int column = moveIndex(column_, across, static_cast<int>(layout_->chart.columns.size()));
        choose({.column = column});
        column_ = column; // A block of the baseline cannot be selected, but the keys must move past it.
    }
    for (int row = moveIndex(row_, down, static_cast<int>(rows.size()));
         down != 0 && row >= 0 && row < std::ssize(rows); row += down)
        if (rows[row].isBuffer()) {
            chooseRow(row);
            break;
        }
    revealRow(row_);
    if (const std::optional<QPointF> point = selectedPoint())
        setAccessibleDescription(describeAt(*point));
}

bool MemoryPane::findName(const QString &text, bool next) {
    searchText_ = text.startsWith('%') ? text.mid(1) : text;
    update();
    if (!layout_ || searchText_.isEmpty())
        return searchText_.isEmpty();
    // With `next`, searches on from the current index and wraps. Otherwise prefers an exact match.
    const auto pick = [&](int count, int current, const auto &nameOf) {
        int found = -1;
        for (int n = 0; n < count; ++n) {
            const int i = next ? (current + 1 + n) % count : n;
            const QString name = nameOf(i);
            if (name.contains(searchText_, Qt::CaseInsensitive) &&
                (found < 0 || (!next && name == searchText_)))
                found = i;
            if (found == i && (next || name == searchText_))
                break;
        }
        return found;
    };
    const std::vector<MemoryRow> &rows = layout_->rows;
    const std::vector<MemoryChart::Column> &columns = layout_->chart.columns;
    if (const int row = pick(static_cast<int>(rows.size()), row_,
                             [&](int i) { return rows[i].isBuffer() ? rows[i].title : QString(); });
        row >= 0)
        chooseRow(row);
    else if (const int column = pick(static_cast<int>(columns.size()), column_,
                                     [&](int i) { return displayName(columns[i].name); });
             column >= 0)
        choose({.column = column});
    else
        return false;
    revealRow(row_);
    return true;
}

} // namespace irscope
