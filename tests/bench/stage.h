/// The real window, worked by the speed benchmark.
#pragma once

#include "views/shell/main_window.h"

namespace irscope::workbench {

class Stage {
public:
    Stage();

    [[nodiscard]] static RunOptions optionsFor(const QString &file) {
        return {.file = file.toStdString(), .compileCommands = "none"};
    }

    /// Starts the run, and does not wait for it.
    void open(const RunOptions &options);
    void open(const QString &file) { open(optionsFor(file)); }
    /// Runs the event loop until that holds, and then until the window is painted.
    void await(const std::function<bool()> &isDone);
    void settle();
    /// Opens the file, and gives the seconds until all of its trace is there.
    double record(const RunOptions &options);
    double record(const QString &file) { return record(optionsFor(file)); }
    /// Milliseconds from the key to the painted window.
    double press(Qt::Key key);

    MainWindow window;
};

} // namespace irscope::workbench
