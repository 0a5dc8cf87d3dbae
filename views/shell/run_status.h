/// Shows a run's progress with a Cancel button, and then its errors and warnings in the banner.
#pragma once

#include "workspace/selection.h"

#include <QPointer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace irscope {

class Banner;

class RunStatus : public QWidget {
public:
    RunStatus(Document &document, Selection &selection, Banner &banner);

    /// Also shows the progress of `run`, an export, until it ends.
    void follow(Run &run);

private:
    void showProgress();
    void showEnd();
    [[nodiscard]] Run *busyRun() const;

    Document &document_;
    Selection &selection_;
    Banner &banner_;
    QPointer<Run> export_;
    QLabel *text_;
    QProgressBar *bar_;
    QAction *cancel_;
    int expectedSteps_ = 0;
};

} // namespace irscope
