/// While it is switched on, checks the steps of plugins after each run, and marks the wrong ones.
#pragma once

#include "client/task.h"
#include "views/shell/workbench.h"

namespace irscope {

class StepChecker : public QObject {
public:
    /// `toggle` is the switch. It is unticked when another input is opened, since opening must run no code.
    StepChecker(Workbench &workbench, QAction &toggle);

private:
    void start();

    Workbench &workbench_;
    QAction &toggle_;
    int wrong_ = 0;
    int undecided_ = 0;
    Task<Result<std::size_t>> task_;
};

} // namespace irscope
