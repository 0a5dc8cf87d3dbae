/// The Dialects pane: a stacked bar for each step, of how many operations of each MLIR dialect it leaves.
#include "analysis/history/dialects.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>
#include <numeric>

namespace irscope {
namespace {

class DialectChart : public QWidget {
public:
    DialectChart(Selection &selection, const Appearance &appearance)
        : selection_(selection), appearance_(appearance) {
        setNames(*this, "dialects", tr("Operations of each dialect"));
        setCursor(Qt::PointingHandCursor);
        for (const auto signal : {&Selection::locationChanged, &Selection::traceGrew})
            connect(&selection, signal, this, &DialectChart::refresh);
        connect(&selection, &Selection::traceReplaced, this, [this] {
            counts_ = DialectCounts();
            refresh();
        });
        connect(&appearance, &Appearance::changed, this, qOverload<>(&QWidget::update));
    }

    [[nodiscard]] QSize sizeHint() const override { return {600, 200}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {200, 130}; }

protected:
    void showEvent(QShowEvent *) override { refresh(); }

    void paintEvent(QPaintEvent *) override {
        const Theme &theme = appearance_.theme();
        QPainter painter(this);
        painter.fillRect(rect(), theme.background);
        painter.setPen(theme.dimText);
        if (steps().empty())
            return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                                    tr("This run has no MLIR. Open a .mlir file, or a log of mlir-opt."));
        std::uint32_t highest = 1;
        for (const DialectCounts::AtStep &step : steps())
            highest = std::max(highest, std::accumulate(step.counts.begin(), step.counts.end(), 0U));
        const QRectF area = plot();
        const QRectF axis(0, area.top() - 2, area.left() - 5, area.height() + 4);
        painter.drawText(axis, Qt::AlignRight, QString::number(highest));
        painter.drawText(axis, Qt::AlignRight | Qt::AlignBottom, "0");
        // Where there are more steps than pixels, each pixel shows one of them.
        const std::size_t stride = std::max<std::size_t>(1, steps().size() / std::max(1, int(area.width())));
        for (std::size_t i = 0; i < steps().size(); i += stride)
            paintBar(painter, columnOf(i, area, stride), steps()[i], highest);
        painter.setPen(QPen(theme.accent, 2));
        painter.drawRect(columnOf(selected(), area, 1).adjusted(0, -3, 0, fontMetrics().height() + 4));
        const std::vector<QRectF> legend = legendBoxes();
        painter.setPen(theme.text);
        for (std::size_t i = 0; i < legend.size(); ++i) {
            painter.fillRect(QRectF(legend[i].left(), legend[i].center().y() - 5, 10, 10), colourOf(i));
            painter.drawText(legend[i].adjusted(14, 0, 0, 0), Qt::AlignVCenter, nameOf(i));
        }
    }

    void mousePressEvent(QMouseEvent *event) override {
        if (const DialectCounts::AtStep *step = stepAt(event->position().x()))
            selection_.reveal(step->step);
    }

    bool event(QEvent *event) override {
        const auto *help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent *>(event) : nullptr;
        const DialectCounts::AtStep *step = help ? stepAt(help->x()) : nullptr;
        if (!step)
            return QWidget::event(event);
        QToolTip::showText(help->globalPos(), plainTooltip(describe(*step)), this);
        return true;
    }

private:
    [[nodiscard]] const std::vector<DialectCounts::AtStep> &steps() const { return counts_.steps(); }
    [[nodiscard]] QString nameOf(std::size_t dialect) const {
        return displayName(counts_.dialects()[dialect]);
    }

    void refresh() {
        if (!isVisible())
            return;
        counts_.extend(selection_.trace(), selection_.reached());
        setAccessibleDescription(steps().empty() ? QString() : describe(steps()[selected()]));
        update();
    }

    [[nodiscard]] QString describe(const DialectCounts::AtStep &step) const {
        QString text = stepTitle(selection_.trace(), step.step);
        for (std::size_t i = 0; i < step.counts.size(); ++i)
            if (step.counts[i] > 0)
                text += tr("\n%1: %L2").arg(nameOf(i)).arg(step.counts[i]);
        return text;
    }

    /// Returns the bar of the last change up to the selected step.
    [[nodiscard]] std::size_t selected() const {
        const auto after =
            std::ranges::upper_bound(steps(), selection_.step(), {}, &DialectCounts::AtStep::step);
        return std::max<std::ptrdiff_t>(after - steps().begin(), 1) - 1;
    }

    /// Neighbours differ in lightness too, and the golden angle keeps the hues apart.
    [[nodiscard]] QColor colourOf(std::size_t dialect) const {
        const float lightness = (appearance_.theme().isDark ? 0.42F : 0.56F) + (dialect % 2 == 0 ? 0 : 0.2F);
        return QColor::fromHslF(std::fmod(0.58F + 0.382F * float(dialect), 1.0F), 0.55F, lightness);
    }

    /// Lays out the legend in rows, and leaves out what would take more than half of the height.
    [[nodiscard]] std::vector<QRectF> legendBoxes() const {
        std::vector<QRectF> boxes;
        QRectF box(8, 3, 0, fontMetrics().height());
        for (std::size_t i = 0; i < counts_.dialects().size(); ++i) {
            box.moveLeft(box.right());
            box.setWidth(fontMetrics().horizontalAdvance(nameOf(i)) + 28);
            if (box.right() > width() && i > 0)
                box.moveTopLeft({8, box.bottom()});
            if (box.bottom() > height() / 2.0)
                break;
            boxes.push_back(box);
        }
        return boxes;
    }

    [[nodiscard]] QRectF plot() const {
        const std::vector<QRectF> legend = legendBoxes();
        return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("000000") + 8,
                                       (legend.empty() ? 0 : legend.back().bottom()) + 8, -8,
                                       -fontMetrics().height() - 8);
    }

    [[nodiscard]] double columnWidth(const QRectF &area) const {
        return std::min(area.width() / double(steps().size()), 14.0 * fontMetrics().height());
    }

    [[nodiscard]] QRectF columnOf(std::size_t index, const QRectF &area, std::size_t count) const {
        return {area.left() + columnWidth(area) * double(index), area.top(),
                columnWidth(area) * double(count), area.height()};
    }

    [[nodiscard]] const DialectCounts::AtStep *stepAt(double x) const {
        const double index = steps().empty() ? -1 : (x - plot().left()) / columnWidth(plot());
        return index < 0 || index >= double(steps().size()) ? nullptr : &steps()[std::size_t(index)];
    }

    /// Names the dialects and the step where there is room, so that colour is not the only sign.
    void paintBar(QPainter &painter, QRectF column, const DialectCounts::AtStep &step,
                  std::uint32_t highest) const {
        const Theme &theme = appearance_.theme();
        const QFontMetrics metrics = fontMetrics();
        if (column.width() > 12)
            column.adjust(3, 0, -3, 0);
        double bottom = column.bottom();
        for (std::size_t i = 0; i < step.counts.size(); ++i) {
            const double height = column.height() * step.counts[i] / highest;
            bottom -= height;
            const QRectF box(column.left(), bottom, column.width(), height);
            painter.fillRect(box, colourOf(i));
            if (height < metrics.height() - 2)
                continue;
            const QString label = nameOf(i) + ' ' + QString::number(step.counts[i]);
            painter.setPen(qGray(colourOf(i).rgb()) < 120 ? Qt::white : Qt::black);
            if (metrics.horizontalAdvance(label) < box.width())
                painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, label);
        }
        const Trace &trace = selection_.trace();
        const QString pass = step.step == StepIndex::Input ? tr("Input") : passTitle(trace, step.step);
        painter.setPen(theme.dimText);
        if (column.width() > 3 * metrics.height())
            painter.drawText(QRectF(column.left(), column.bottom() + 2, column.width(), metrics.height()),
                             Qt::AlignCenter, metrics.elidedText(pass, Qt::ElideMiddle, int(column.width())));
    }

    Selection &selection_;
    const Appearance &appearance_;
    DialectCounts counts_;
};

} // namespace

void addDialects(Workbench &workbench) {
    workbench.addPane("dialectsPane", QObject::tr("Dialects"), Workbench::DockArea::Below,
                      new DialectChart(workbench.selection, workbench.appearance),
                      QObject::tr("M&LIR dialects"), {});
}

} // namespace irscope
