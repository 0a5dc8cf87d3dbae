/// A bar chart of the instructions, bytes or cycles at each listed step. Clicking or dragging selects a step.
///
/// A baseline gets a second lane above, and a mark shows where the two runs diverge.
#pragma once

#include "views/panes/timeline/timeline_metric.h"
#include "views/widgets/appearance.h"

#include <QWidget>

namespace irscope {

class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(Selection &selection, ListedSteps &listed, RunCosts &costs, const Appearance &appearance);

    [[nodiscard]] const TimelineMetric &figures() const { return metric_; }
    [[nodiscard]] QSize sizeHint() const override;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    /// The chart's columns. The lanes share the first ones, where the code is equal; then each has its own.
    struct Columns {
        int count = 0;
        int shared = 0;
        std::vector<StepIndex> ofBaseline; ///< The baseline's steps after the shared columns.
        ValueId inBaseline{};              ///< The function's id in the baseline.
        const Divergence *divergence = nullptr;
    };

    [[nodiscard]] Columns columns() const;
    [[nodiscard]] double figureAt(StepIndex step) const;
    [[nodiscard]] double baselineFigureAt(const Columns &columns, int column) const;
    /// Returns where the function diverges, or else where the runs first diverge, or null.
    [[nodiscard]] const Divergence *divergenceToShow() const;
    [[nodiscard]] std::optional<QPointF> markOf(const Columns &columns) const;
    [[nodiscard]] QString caption() const;
    [[nodiscard]] QString tipAt(QPoint point) const;
    void paintBaseline(QPainter &painter, const Columns &columns, double tallest) const;
    void paintDivergence(QPainter &painter, const Columns &columns) const;

    [[nodiscard]] int captionHeight() const;
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] QRectF baselinePlot() const;
    [[nodiscard]] int columnAt(double x) const;
    [[nodiscard]] int rowAt(double x) const;

    Selection &selection_;
    ListedSteps &listed_;
    RunCosts &costs_;
    const Appearance &appearance_;
    TimelineMetric metric_;
    QString change_;          ///< The difference in cost from the baseline.
    bool isDragging_ = false; ///< True if the mouse button was pressed on this run's lane.
};

} // namespace irscope
