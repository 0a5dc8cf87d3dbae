#include "views/panes/timeline/timeline.h"

#include "analysis/explain/remarks.h"
#include "analysis/runs/run_diff.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace irscope {
namespace {

constexpr int laneHeight = 40;
constexpr int laneGap = 5;

/// Visits a bar for each of the first `used` columns, or for each pixel if that is fewer.
/// `visit` gets the bar's last column, its left edge and its width.
void forEachBar(const QRectF &area, int columns, int used, const auto &visit) {
    const double extent = area.width() * used / std::max(columns, 1);
    const int bars = std::min(used, std::max(int(extent), 1));
    for (int bar = 0; bar < bars; ++bar)
        visit(int((bar + 1LL) * used / bars) - 1, area.left() + bar * extent / bars, extent / bars);
}

void fillBar(QPainter &painter, const QRectF &area, double left, double width, double share,
             const QColor &colour) {
    const double height = std::max(area.height() * share, 1.5);
    painter.fillRect(QRectF(left, area.bottom() - height, width > 4 ? width - 1 : width, height), colour);
}

} // namespace

Timeline::Timeline(Selection &selection, ListedSteps &listed, RunCosts &costs, const Appearance &appearance)
    : selection_(selection), listed_(listed), costs_(costs), appearance_(appearance),
      metric_(selection, listed, costs, *this) {
    setAccessibleName(tr("Timeline"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setCursor(Qt::PointingHandCursor);
    const auto redraw = [this] {
        setMaximumHeight(hasOnlyRemarks(selection_.trace()) ? 0 : QWIDGETSIZE_MAX);
        change_ = costs_.changeFromBaseline();
        setAccessibleDescription(change_.isEmpty() ? caption() : change_ + ". " + caption());
        update();
    };
    connect(&selection, &Selection::locationChanged, this, redraw);
    connect(&selection, &Selection::baselineChanged, this, &QWidget::updateGeometry);
    connect(&listed, &ListedSteps::rebuilt, this, redraw);
    connect(&costs, &RunCosts::changed, this, redraw);
    connect(&metric_, &TimelineMetric::changed, this, qOverload<>(&QWidget::update));
    connect(&listed, &ListedSteps::grew, this, redraw);
}

QSize Timeline::sizeHint() const {
    return {400, selection_.baseline() ? captionHeight() + 2 * (laneHeight + laneGap) : 52};
}

int Timeline::captionHeight() const {
    return fontMetrics().height() + 8;
}

QRectF Timeline::plot() const {
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance(tr("instructions ▾")) + 14,
                                   selection_.baseline() ? height() - laneHeight - 4 : 8, -8, -4);
}

QRectF Timeline::baselinePlot() const {
    return plot().translated(0, -laneHeight - laneGap);
}

Timeline::Columns Timeline::columns() const {
    const std::vector<StepIndex> &steps = listed_.steps();
    Columns columns{int(steps.size())};
    const RunDiff *diff = selection_.runDiff();
    const RunDiff::FunctionDiff *entry = diff ? diff->find(selection_.after().function) : nullptr;
    if (!entry)
        return columns;
    columns.inBaseline = entry->baselineId;
    columns.shared = columns.count;
    if (!entry->divergence)
        return columns;
    const Divergence &divergence = *(columns.divergence = &*entry->divergence);
    // If this run ends early, the marked step itself may be a change that both runs make.
    const bool isShared =
        divergence.change != divergence.step && changes(selection_.trace()[divergence.step], entry->id);
    columns.shared = int(std::ranges::lower_bound(steps, isShared ? next(divergence.step) : divergence.step) -
                         steps.begin());
    const StepIndex from = divergence.baselineChange.value_or(lastStep);
    if (entry->id == ValueId::None)
        columns.ofBaseline.assign(std::ranges::lower_bound(diff->baselineChanges, from),
                                  diff->baselineChanges.end());
    for (const Trace::Change &change : selection_.baseline()->trace->history(entry->baselineId))
        if (change.step >= from)
            columns.ofBaseline.push_back(change.step);
    columns.count = std::max(columns.count, columns.shared + int(columns.ofBaseline.size()));
    return columns;
}

double Timeline::figureAt(StepIndex step) const {
    return metric_.at(CostSide::Run, selection_.after().function, step);
}

double Timeline::baselineFigureAt(const Columns &columns, int column) const {
    return column < columns.shared ? figureAt(listed_.steps()[column])
                                   : metric_.at(CostSide::Baseline, columns.inBaseline,
                                                columns.ofBaseline[column - columns.shared]);
}

int Timeline::columnAt(double x) const {
    return std::max(int((x - plot().left()) / plot().width() * columns().count), 0);
}

int Timeline::rowAt(double x) const {
    return std::min(columnAt(x), int(listed_.steps().size()) - 1);
}

const Divergence *Timeline::divergenceToShow() const {
    const RunDiff *diff = selection_.runDiff();
    if (!diff || !diff->module().divergence)
        return nullptr;
    const RunDiff::FunctionDiff *entry = diff->find(selection_.after().function);
    return entry && entry->divergence ? &*entry->divergence : &*diff->module().divergence;
}

QString Timeline::caption() const {
    if (!selection_.baseline())
        return {};
    const RunDiff *diff = selection_.runDiff();
    if (!diff)
        return tr("Comparing with the baseline once the run has ended…");
    const Divergence *divergence = divergenceToShow();
    if (!divergence)
        return tr("No divergence: this run makes the same changes as the baseline");
    const Divergence &first = *diff->module().divergence;
    const ValueId function = selection_.after().function;
    const bool isOwn = divergence != &first;
    const QString why = displayName(describe(*divergence, *selection_.baseline()->trace, selection_.trace()));
    if (divergence->cause == Divergence::Cause::Input)
        return isOwn || function == ValueId::None ? tr("Diverges at once: %1").arg(why)
                                                  : tr("The inputs differ, but not in this function");
    if (isOwn && (divergence->step != first.step || first.function != function))
        return tr("This function diverges at step %1: %2").arg(number(divergence->step)).arg(why);
    QString where = tr("step %1").arg(number(first.step));
    if (const RunDiff::FunctionDiff *there = diff->find(first.function);
        there && there->id != ValueId::None && there->id != function)
        where += tr(", in %1").arg(
            displayName(there->demangled.empty() ? there->name : there->demangled).left(60));
    if (isOwn || function == ValueId::None)
        return tr("First divergence at %1: %2").arg(where, why);
    return first.function == function
               ? tr("First divergence at %1, though this function catches up: %2").arg(where, why)
               : tr("This function goes the same way in both. The runs first diverge at %1").arg(where);
}

std::optional<QPointF> Timeline::markOf(const Columns &columns) const {
    const Divergence *divergence = divergenceToShow();
    if (!divergence || columns.count == 0)
        return std::nullopt;
    const std::vector<StepIndex> &steps = listed_.steps();
    const int column = columns.divergence
                           ? columns.shared
                           : int(std::ranges::lower_bound(steps, divergence->step) - steps.begin());
    return QPointF(plot().left() + plot().width() * column / columns.count, plot().top() - laneGap / 2.0 - 1);
}

void Timeline::paintEvent(QPaintEvent *) {
    const Theme &theme = appearance_.theme();
    const std::vector<StepIndex> &steps = listed_.steps();
    const Trace &trace = selection_.trace();
    const ValueId function = selection_.after().function;
    const QRectF area = plot();
    QPainter painter(this);
    painter.fillRect(0, 0, width(), 1, theme.border);
    if (steps.empty())
        return;

    const Columns columns = this->columns();
    double tallest = 0.01;
    forEachBar(area, columns.count, int(steps.size()),
               [&](int row, double, double) { tallest = std::max(tallest, figureAt(steps[row])); });
    forEachBar(
        area, columns.count, columns.shared + int(columns.ofBaseline.size()),
        [&](int column, double, double) { tallest = std::max(tallest, baselineFigureAt(columns, column)); });
    const StepIndex from = std::min(selection_.base(), selection_.step());
    const StepIndex to = std::max(selection_.base(), selection_.step());
    forEachBar(area, columns.count, int(steps.size()), [&](int row, double left, double width) {
        const Step &step = trace[steps[row]];
        const bool compared =
            selection_.comparesRuns() && selection_.isWholeRun()
                ? row >= columns.shared
                : (steps[row] > from && steps[row] <= to) || steps[row] == selection_.step();
        const QColor colour = step.failed      ? theme.removed
                              : step.skipped() ? theme.changed
                              : compared       ? theme.accent
                                               : theme.dimText;
        fillBar(painter, area, left, width, figureAt(steps[row]) / tallest,
                theme.tint(colour, compared && !selection_.isWholeRun() ? 0.85F : 0.42F));
    });
    if (selection_.baseline()) {
        paintBaseline(painter, columns, tallest);
        paintDivergence(painter, columns);
    }

    // Draws a line at the right edge of the last listed step up to `step`.
    const auto mark = [&](StepIndex step, Qt::PenStyle style) {
        const double x = area.left() + area.width() *
                                           double(std::ranges::upper_bound(steps, step) - steps.begin()) /
                                           columns.count;
        painter.setPen(QPen(theme.text, 2, style));
        painter.drawLine(QLineF(x - 1, area.top() - 3, x - 1, area.bottom()));
    };
    mark(selection_.step(), Qt::SolidLine);
    if (selection_.pinnedBase())
        mark(selection_.base(), Qt::DotLine);
    painter.drawText(
        QRectF(0, area.top() - 2, area.left() - 7, area.height() + 2), Qt::AlignRight | Qt::AlignVCenter,
        metric_.textAt(CostSide::Run, function, selection_.step()) + '\n' + metric_.unit() + " ▾");
    painter.drawText(area, Qt::AlignCenter,
                     fontMetrics().elidedText(metric_.problem(), Qt::ElideRight, int(area.width())));
}

void Timeline::paintBaseline(QPainter &painter, const Columns &columns, double tallest) const {
    const Theme &theme = appearance_.theme();
    const QRectF area = baselinePlot();
    forEachBar(area, columns.count, columns.shared + int(columns.ofBaseline.size()),
               [&](int column, double left, double width) {
                   fillBar(painter, area, left, width, baselineFigureAt(columns, column) / tallest,
                           theme.tint(column < columns.shared ? theme.dimText : theme.moved, 0.42F));
               });
    QString label = tr("baseline");
    if (const RunDiff *diff = selection_.runDiff()) {
        const StepIndex result =
            diff->baselineChanges.empty() ? StepIndex::Input : diff->baselineChanges.back();
        label += '\n' + metric_.textAt(CostSide::Baseline, columns.inBaseline,
                                       selection_.comparesRuns() ? selection_.before().step : result);
    }
    painter.setPen(theme.text);
    painter.drawText(QRectF(0, area.top() - 2, area.left() - 7, area.height() + 2),
                     Qt::AlignRight | Qt::AlignVCenter, label);
}

void Timeline::paintDivergence(QPainter &painter, const Columns &columns) const {
    const Theme &theme = appearance_.theme();
    const QRectF area = plot();
    QFont bold = font();
    bold.setBold(true);
    const int taken = change_.isEmpty() ? 0 : QFontMetrics(bold).horizontalAdvance(change_) + 16;
    painter.setFont(bold);
    painter.setPen(theme.text);
    painter.drawText(QRectF(area.left(), 0, area.width(), captionHeight() - 2),
                     Qt::AlignVCenter | Qt::AlignRight, change_);
    painter.setFont(font());
    const QString text = (columns.divergence ? "◆ " : divergenceToShow() ? "◇ " : "") + caption();
    painter.setPen(columns.divergence ? theme.text : theme.dimText);
    painter.drawText(QRectF(area.left(), 0, area.width(), captionHeight() - 2),
                     Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(text, Qt::ElideRight, int(area.width()) - taken));
    const std::optional<QPointF> mark = markOf(columns);
    if (!mark)
        return;
    const double x = mark->x();
    const double y = mark->y();
    painter.save();
    painter.setPen(QPen(theme.text, 1, Qt::DashLine));
    painter.drawLine(QLineF(x, baselinePlot().top() - 2, x, area.bottom()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(columns.divergence ? theme.background : theme.text);
    painter.setBrush(columns.divergence ? theme.text : theme.background);
    painter.drawPolygon(QPolygonF({{x - 7, y}, {x, y - 7}, {x + 7, y}, {x, y + 7}}));
    painter.restore();
}

void Timeline::mousePressEvent(QMouseEvent *event) {
    isDragging_ = false;
    if (event->button() == Qt::RightButton || event->position().x() < plot().left() - 7)
        return metric_.menu().popup(event->globalPosition().toPoint());
    if (event->button() != Qt::LeftButton)
        return;
    const QPointF point = event->position();
    const std::optional<QPointF> mark = markOf(columns());
    const bool onMark = point.y() < captionHeight() || (mark && (point - *mark).manhattanLength() < 10);
    isDragging_ = !selection_.baseline() || (!onMark && point.y() >= plot().top() - 2);
    if (isDragging_)
        mouseMoveEvent(event);
    else if (onMark && divergenceToShow())
        selection_.compareAt(*divergenceToShow());
    else
        selection_.compareResults();
}

void Timeline::mouseMoveEvent(QMouseEvent *event) {
    if (listed_.steps().empty() || !isDragging_ || !(event->buttons() & Qt::LeftButton))
        return;
    const int row = rowAt(event->position().x());
    if (event->modifiers() & Qt::ShiftModifier)
        selection_.pinBase(listed_.steps()[row]);
    else
        selection_.goTo(listed_.steps()[row]);
}

QString Timeline::tipAt(QPoint point) const {
    if (point.x() < plot().left() - 7)
        return tr("The bars show %1. A click chooses instructions, bytes or cycles").arg(metric_.unit());
    if (!selection_.baseline() || point.y() >= plot().top() - 2) {
        const StepIndex step = listed_.steps()[rowAt(point.x())];
        return tr("%1 %2 after %3\nShift+click compares with it")
            .arg(metric_.textAt(CostSide::Run, selection_.after().function, step), metric_.unit(),
                 stepTitle(selection_.trace(), step));
    }
    if (point.y() < captionHeight())
        return caption() + (divergenceToShow() ? tr("\nA click compares the runs there") : QString());
    const Columns columns = this->columns();
    const int own = columnAt(point.x()) - columns.shared;
    QString hint = tr("A click compares the two results");
    if (own < 0)
        return tr("Up to here the baseline is the same\n") + hint;
    if (own >= std::ssize(columns.ofBaseline))
        return hint;
    return tr("%1 %2 in the baseline after %3\n")
               .arg(metric_.textAt(CostSide::Baseline, columns.inBaseline, columns.ofBaseline[own]),
                    metric_.unit(), stepTitle(*selection_.baseline()->trace, columns.ofBaseline[own])) +
           hint;
}

bool Timeline::event(QEvent *event) {
    if (event->type() != QEvent::ToolTip || listed_.steps().empty())
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QToolTip::showText(help->globalPos(), plainTooltip(tipAt(help->pos())), this);
    return true;
}

} // namespace irscope
