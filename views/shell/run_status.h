/// Shows a run's progress with a Cancel button, and then its errors and warnings in the banner.
#pragma once

#include "workspace/selection.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;
class QToolButton;

namespace irscope {

class Banner;
class SourceBuffer;

class RunStatus : public QWidget {
public:
    RunStatus(Document &document, Selection &selection, const SourceBuffer &source, Banner &banner);

    /// Also shows the progress of `run`, an export, until it ends.
    void follow(Run &run);

    /// The size does not depend on the run, so that the controls beside it stay in place.
    [[nodiscard]] QSize sizeHint() const override {
        return {13 * fontMetrics().height(), 2 * fontMetrics().height()};
    }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

private:
    void showProgress();
    void showEnd();
    [[nodiscard]] Run *busyRun() const;

    Document &document_;
    Selection &selection_;
    const SourceBuffer &source_;
    Banner &banner_;
    QPointer<Run> export_;
    QLabel *text_;
    QProgressBar *bar_;
    QAction *cancel_;
    QToolButton *cancelButton_;
    QTimer delay_; ///< Runs while a new run is not shown yet, so that quick runs do not flicker.
    int expectedSteps_ = 0;
    bool showsWarnings_ = false;
};

} // namespace irscope
