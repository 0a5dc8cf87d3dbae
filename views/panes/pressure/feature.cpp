/// The Register pressure pane: a chart of the virtual registers that are live at each machine instruction,
/// with the live range of the selected one.
#include "analysis/machine/liveness.h"
#include "client/background.h"
#include "syntax/machine_text.h"
#include "views/shell/workbench.h"
#include "views/widgets/go_to_value.h"
#include "views/widgets/widgets.h"

#include <QToolTip>

namespace irscope {
namespace {

/// Returns the selected step if the function has virtual registers then, else the step before they are
/// allocated.
std::optional<StepIndex> stepToChart(const Selection &selection) {
    const Trace &trace = selection.trace();
    std::optional<StepIndex> beforeAllocation;
    bool isAllocated = false;
    for (const auto &[step, version] : trace.history(selection.function())) {
        if (!version || version->language != Language::Machine || step > selection.reached() ||
            (!version->headerLines.empty() &&
             trace[trace[version->headerLines.front()].lineTemplate].text.find("NoVRegs") !=
                 std::string::npos))
            continue;
        if (version == trace.versionAt(selection.function(), selection.step()))
            return selection.step();
        const std::string &pass = trace[trace[step].start.pass];
        isAllocated |= pass == "greedy" || pass.starts_with("regalloc");
        beforeAllocation = isAllocated ? beforeAllocation : step;
    }
    return beforeAllocation;
}

QString peakOf(const Liveness::Pressure &pressure) {
    return QObject::tr("%1: up to %2")
        .arg(QString::fromStdString(pressure.kind))
        .arg(std::ranges::max(pressure.live));
}

class PressureChart : public QWidget {
public:
    PressureChart(Selection &selection, const Appearance &appearance)
        : selection_(selection), appearance_(appearance) {
        setNames(*this, "pressure", tr("Register pressure"));
        setCursor(Qt::PointingHandCursor);
        for (const auto signal : {&Selection::locationChanged, &Selection::traceGrew})
            connect(&selection, signal, this, &PressureChart::refresh);
        connect(&selection, &Selection::traceReplaced, this, [this] {
            version_ = nullptr;
            liveness_ = {};
            job_.cancel();
        });
        connect(&selection, &Selection::focusChanged, this, qOverload<>(&QWidget::update));
        connect(&appearance, &Appearance::changed, this, qOverload<>(&QWidget::update));
    }

    [[nodiscard]] QSize sizeHint() const override { return {600, 180}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {200, 110}; }
    [[nodiscard]] bool isBusy() const { return job_.isRunning(); }

protected:
    void showEvent(QShowEvent *) override { refresh(); }

    void paintEvent(QPaintEvent *) override {
        const Theme &theme = appearance_.theme();
        QPainter painter(this);
        painter.fillRect(rect(), theme.background);
        painter.setPen(theme.dimText);
        if (liveness_.pressures.empty())
            return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                                    isBusy()
                                        ? QString()
                                        : tr("This function has no virtual registers. Choose a target that "
                                             "generates machine code, and a function that has code."));
        int highest = 1;
        for (const Liveness::Pressure &pressure : liveness_.pressures)
            highest = std::max(highest, std::ranges::max(pressure.live));
        paintBlocks(painter);
        paintSelection(painter);
        painter.setPen(theme.dimText);
        painter.drawText(QRectF(0, plot().top() - 6, plot().left() - 5, 20), Qt::AlignRight,
                         QString::number(highest));
        painter.drawText(QRectF(0, plot().top(), plot().left() - 5, plot().height() + 6),
                         Qt::AlignRight | Qt::AlignBottom, "0");
        double left = plot().left();
        const auto addLegend = [&](const QString &text) {
            painter.drawText(QPointF(left, fontMetrics().ascent() + 4), text);
            left += fontMetrics().horizontalAdvance(text) + 16;
        };
        painter.setPen(theme.text);
        addLegend(tr("Live after %1").arg(stepTitle(selection_.trace(), step_)));
        for (std::size_t i = 0; i < liveness_.pressures.size(); ++i) {
            const Liveness::Pressure &pressure = liveness_.pressures[i];
            // The kinds differ by their dashes too.
            painter.setPen(QPen(std::array{theme.changed, theme.moved, theme.added}[i % 3], 1.5,
                                std::array{Qt::SolidLine, Qt::DashLine, Qt::DotLine}[i % 3]));
            painter.drawLine(
                QLineF(left, fontMetrics().height() / 2.0 + 4, left + 18, fontMetrics().height() / 2.0 + 4));
            left += 22;
            addLegend(peakOf(pressure));
            QPolygonF line;
            for (std::size_t at = 0; at < pressure.live.size(); ++at)
                if (const double y = plot().bottom() - plot().height() * pressure.live[at] / highest;
                    at > 0 && y == line.back().y())
                    line.back().setX(xOf(at + 1));
                else
                    line << QPointF(xOf(at), y) << QPointF(xOf(at + 1), y);
            painter.drawPolyline(line);
        }
        painter.setPen(theme.accent);
        if (liveness_.ranges.contains(selection_.value()))
            addLegend(tr("Shaded: the live range of %1")
                          .arg(QString::fromStdString(nameOfRegister(selection_.value()))));
    }

    void mousePressEvent(QMouseEvent *event) override {
        if (const std::optional<std::size_t> at = positionAt(event->position().x())) {
            const Liveness::Position position = liveness_.positions[*at];
            goToValue(selection_, step_, selection_.function(), position.block, position.instruction);
        }
    }

    bool event(QEvent *event) override {
        const auto *help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent *>(event) : nullptr;
        const std::optional<std::size_t> at = help ? positionAt(help->x()) : std::nullopt;
        if (!at)
            return QWidget::event(event);
        QString tip = displayName(liveness_.positions[*at].blockName);
        for (const Liveness::Pressure &pressure : liveness_.pressures)
            tip += tr("\n%1: %2").arg(QString::fromStdString(pressure.kind)).arg(pressure.live[*at]);
        QToolTip::showText(help->globalPos(), plainTooltip(tip), this);
        return true;
    }

private:
    void refresh() {
        if (!isVisible())
            return;
        const std::optional<StepIndex> step = stepToChart(selection_);
        const Version *version = step ? selection_.trace().versionAt(selection_.function(), *step) : nullptr;
        step_ = step.value_or(StepIndex::Input);
        update();
        if (std::exchange(version_, version) == version)
            return;
        liveness_ = {};
        job_.cancel();
        if (version)
            job_.start(
                inBackground([trace = std::make_shared<const Trace>(selection_.trace()), id = version->id,
                              at = step_] { return livenessOf(listGlobal(*trace, id, at)); }),
                [this](Liveness liveness) {
                    liveness_ = std::move(liveness);
                    QStringList peaks;
                    for (const Liveness::Pressure &pressure : liveness_.pressures)
                        peaks << peakOf(pressure);
                    setAccessibleDescription(peaks.join(", "));
                    update();
                });
    }

    [[nodiscard]] QRectF plot() const {
        return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("0000") + 8,
                                       fontMetrics().height() + 14, -8, -fontMetrics().height() - 6);
    }

    [[nodiscard]] double xOf(std::size_t position) const {
        return plot().left() + plot().width() * double(position) / double(liveness_.positions.size());
    }

    [[nodiscard]] std::optional<std::size_t> positionAt(double x) const {
        const double share = (x - plot().left()) / plot().width();
        return liveness_.positions.empty() || share < 0 || share >= 1
                   ? std::nullopt
                   : std::optional(std::size_t(share * double(liveness_.positions.size())));
    }

    /// Marks and names the blocks that there is room for.
    void paintBlocks(QPainter &painter) const {
        double free = 0;
        for (std::size_t at = 0; at < liveness_.positions.size(); ++at) {
            if (xOf(at) < free ||
                (at > 0 && liveness_.positions[at - 1].block == liveness_.positions[at].block))
                continue;
            const QString name = displayName(liveness_.positions[at].blockName);
            free = xOf(at) + fontMetrics().horizontalAdvance(name) + 10;
            painter.fillRect(QRectF(xOf(at), plot().top(), 1, plot().height() + 6),
                             appearance_.theme().border);
            if (free < width())
                painter.drawText(QPointF(xOf(at) + 3, height() - 6), name);
        }
    }

    void paintSelection(QPainter &painter) const {
        const Theme &theme = appearance_.theme();
        const auto shade = [&](std::size_t begin, std::size_t end, const QColor &colour) {
            painter.fillRect(
                QRectF(xOf(begin), plot().top(), std::max(xOf(end) - xOf(begin), 1.5), plot().height()),
                colour);
        };
        if (const auto range = liveness_.ranges.find(selection_.value()); range != liveness_.ranges.end())
            for (const auto &[begin, end] : range->second)
                shade(begin, end, theme.tint(theme.accent, Theme::maxTint));
        const std::vector<Liveness::Position> &positions = liveness_.positions;
        if (const std::size_t at =
                std::ranges::find(positions, selection_.value(), &Liveness::Position::instruction) -
                positions.begin();
            at < positions.size())
            shade(at, at + 1, theme.tint(theme.accent, 0.45F));
    }

    Selection &selection_;
    const Appearance &appearance_;
    StepIndex step_{};
    const Version *version_ = nullptr;
    Liveness liveness_;
    Job<Liveness> job_;
};

} // namespace

void addRegisterPressure(Workbench &workbench) {
    auto *chart = new PressureChart(workbench.selection, workbench.appearance);
    workbench.addPane("pressurePane", QObject::tr("Register pressure"), Workbench::DockArea::Below, chart,
                      QObject::tr("Re&gister pressure"), {});
    workbench.waitFor([chart] { return chart->isBusy(); });
}

} // namespace irscope
