/// The instruction count over the listed steps. Clicking or dragging goes to a step.
#pragma once

#include "views/steps/step_model.h"

#include <QWidget>

namespace irscope {

class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(Selection &selection, StepModel &model, const Appearance &appearance);

    [[nodiscard]] QSize sizeHint() const override { return {400, 64}; }

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] int rowAt(double x) const;
    /// The right edge of the last listed step up to this one.
    [[nodiscard]] double edgeOf(StepIndex step) const;

    Selection &selection_;
    StepModel &model_;
    const Appearance &appearance_;
};

} // namespace irscope
