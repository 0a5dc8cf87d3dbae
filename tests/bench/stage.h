/// The real window, worked by the speed benchmark.
#pragma once

#include "views/shell/main_window.h"

namespace irscope::workbench {

class Stage {
public:
    Stage();

    /// Starts the run, and does not wait for it.
    void open(const QString &file);
    /// Runs the event loop until that holds, and then until the window is painted.
    void await(const std::function<bool()> &isDone);
    void settle();
    /// Opens the file, and gives the seconds until all of its trace is there.
    double record(const QString &file);
    /// Milliseconds from the key to the painted window.
    double press(Qt::Key key);

    MainWindow window;
};

} // namespace irscope::workbench
