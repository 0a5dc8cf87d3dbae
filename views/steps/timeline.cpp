#include "views/steps/timeline.h"

#include "views/common/widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace irscope {

Timeline::Timeline(Selection &selection, StepModel &model, const Appearance &appearance)
    : selection_(selection), model_(model), appearance_(appearance) {
    setAccessibleName(tr("Timeline"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setCursor(Qt::PointingHandCursor);
    const auto redraw = qOverload<>(&QWidget::update);
    connect(&selection, &Selection::placeChanged, this, redraw);
    connect(&model, &StepModel::modelReset, this, redraw);
    connect(&model, &StepModel::rowsInserted, this, redraw);
}

QRectF Timeline::plot() const {
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance(tr("instructions")) + 14, 5, -8, -4);
}

int Timeline::rowAt(double x) const {
    const int count = int(model_.steps().size());
    return std::clamp(int((x - plot().left()) / plot().width() * count), 0, count - 1);
}

double Timeline::edgeOf(StepIndex step) const {
    const std::vector<StepIndex> &steps = model_.steps();
    return plot().left() + plot().width() * double(std::ranges::upper_bound(steps, step) - steps.begin()) /
                               double(steps.size());
}

void Timeline::paintEvent(QPaintEvent *) {
    const Theme &theme = appearance_.theme();
    const std::vector<StepIndex> &steps = model_.steps();
    const Trace &trace = selection_.trace();
    const QRectF area = plot();
    QPainter painter(this);
    painter.fillRect(area.adjusted(0, -2, 0, 0), theme.paper);
    if (steps.empty())
        return;

    // A bar for each step, or for each pixel where there are more steps than pixels.
    const int bars = std::min(int(steps.size()), std::max(int(area.width()), 1));
    std::vector<StepIndex> sampled;
    std::vector<int> sizes;
    for (int bar = 0; bar < bars; ++bar) {
        sampled.push_back(steps[(bar + 1) * steps.size() / bars - 1]);
        sizes.push_back(sizeAt(trace, selection_.function(), sampled.back()));
    }
    const int tallest = std::max(std::ranges::max(sizes), 1);
    const double width = area.width() / bars;
    const StepIndex from = std::min(selection_.base(), selection_.step());
    const StepIndex to = std::max(selection_.base(), selection_.step());
    for (int bar = 0; bar < bars; ++bar) {
        const Step &step = trace[sampled[bar]];
        const bool compared =
            (sampled[bar] > from && sampled[bar] <= to) || sampled[bar] == selection_.step();
        const QColor colour = step.failed      ? theme.removed
                              : step.skipped() ? theme.changed
                              : compared       ? theme.accent
                                               : theme.faint;
        const double height = std::max(area.height() * sizes[bar] / tallest, 1.5);
        painter.fillRect(
            QRectF(area.left() + bar * width, area.bottom() - height, width > 4 ? width - 1 : width, height),
            theme.wash(colour, compared && !selection_.isWholeRun() ? 0.85F : 0.42F));
    }
    painter.setPen(QPen(theme.ink, 2));
    painter.drawLine(QLineF(edgeOf(selection_.step()) - 1, 1, edgeOf(selection_.step()) - 1, area.bottom()));
    if (selection_.pinnedBase()) {
        painter.setPen(QPen(theme.ink, 2, Qt::DotLine));
        painter.drawLine(
            QLineF(edgeOf(selection_.base()) - 1, 1, edgeOf(selection_.base()) - 1, area.bottom()));
    }
    painter.drawText(QRectF(0, 0, area.left() - 7, height()), Qt::AlignRight | Qt::AlignVCenter,
                     tr("%L1\ninstructions").arg(sizeAt(trace, selection_.function(), selection_.step())));
}

void Timeline::mousePressEvent(QMouseEvent *event) {
    mouseMoveEvent(event);
}

void Timeline::mouseMoveEvent(QMouseEvent *event) {
    if (model_.steps().empty() || !(event->buttons() & Qt::LeftButton))
        return;
    const int row = rowAt(event->position().x());
    if (event->modifiers() & Qt::ShiftModifier)
        selection_.pinBase(model_.steps()[row]);
    else
        model_.goToRow(row);
}

bool Timeline::event(QEvent *event) {
    if (event->type() != QEvent::ToolTip || model_.steps().empty())
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const StepIndex step = model_.steps()[rowAt(help->x())];
    QToolTip::showText(help->globalPos(),
                       plainTooltip(tr("%L1 instructions after %2\nShift+click compares with it")
                                        .arg(sizeAt(selection_.trace(), selection_.function(), step))
                                        .arg(stepTitle(selection_.trace(), step))),
                       this);
    return true;
}

} // namespace irscope
