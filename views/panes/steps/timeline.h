/// The instruction count over the listed steps. Clicking or dragging goes to a step.
///
/// With a baseline, that has a lane of its own above, and a mark shows where the two diverge.
#pragma once

#include "views/panes/steps/step_model.h"

#include <QWidget>

namespace irscope {

class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(Selection &selection, StepModel &model, const Appearance &appearance);

    [[nodiscard]] QSize sizeHint() const override;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    /// The lanes share their first columns, in which the code is the same, and go on with steps of their own.
    struct Columns {
        int count = 0;
        int shared = 0;
        std::vector<StepIndex> ofBaseline; ///< After the shared ones.
        ValueId inBaseline{};              ///< The function.
        const Divergence *divergence = nullptr;
    };

    [[nodiscard]] Columns columns() const;
    [[nodiscard]] int baselineSizeAt(const Columns &columns, int column) const;
    /// The function's own, or else that of the runs as a whole.
    [[nodiscard]] const Divergence *divergenceToShow() const;
    [[nodiscard]] std::optional<QPointF> markOf(const Columns &columns) const;
    [[nodiscard]] QString caption() const;
    [[nodiscard]] QString tipAt(QPoint point) const;
    void paintBaseline(QPainter &painter, const Columns &columns, int tallest) const;
    void paintDivergence(QPainter &painter, const Columns &columns) const;

    [[nodiscard]] int captionHeight() const;
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] QRectF baselinePlot() const;
    [[nodiscard]] int columnAt(double x) const;
    [[nodiscard]] int rowAt(double x) const;

    Selection &selection_;
    StepModel &model_;
    const Appearance &appearance_;
    bool scrubs_ = false; ///< The mouse button went down on the run's own lane.
};

} // namespace irscope
