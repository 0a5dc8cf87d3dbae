/// The actions that give the window a baseline, from its own run or from another file, and move about in the
/// comparison with it.
#pragma once

#include "document/format/saved.h"
#include "workspace/options.h"

#include <QObject>

class QAction;

namespace irscope {

class Workbench;

class BaselineController : public QObject {
    Q_OBJECT

public:
    explicit BaselineController(Workbench &workbench);

    [[nodiscard]] static BaselineController &of(Workbench &workbench);

    /// Runs `options.file` as the baseline for the input that has just been opened. Unless a step is named,
    /// it then compares the results in the function that is named, or else in one that differs.
    void compareWith(const RunOptions &options);

    /// Runs a document's baseline for the input that has just been opened.
    void restore(SavedRun baseline);
    /// Also one that is still running, and a document's that could not be run.
    [[nodiscard]] std::optional<SavedRun> saved() const;

signals:
    /// The user has pinned another baseline, or none.
    void baselinePinned();

private:
    /// What is to be shown once the runs have been compared.
    enum class ShowAfterCompare : std::uint8_t { Nothing, Results, Difference };

    void pin();
    void unpin();
    void askForFile();
    void compareWithPath(const QString &path);
    void startBaseline(ShowAfterCompare arrival);
    void baselineEnded();
    void arrive();
    void goToDivergence();
    void goToDifferentFunction(int direction);
    void updateActions();

    Workbench &workbench_;
    Document runner_; ///< Makes the baseline's trace, where the window's own run is not it.
    bool isRunning_ = false;
    bool isRestored_ = false; ///< Whether `runner_` has a document's baseline.
    ShowAfterCompare arrival_ = ShowAfterCompare::Nothing;
    std::optional<std::string> wantedFunction_;
    QAction *unpin_ = nullptr;
    QAction *results_ = nullptr;
    QList<QAction *> needDiff_;
};

} // namespace irscope
