/// The actions that set the baseline (this run or another file) and navigate the differences from it.
#pragma once

#include "analysis/runs/run_diff.h"
#include "document/format/saved.h"
#include "workspace/options.h"
#include "workspace/pending_move.h"

#ifndef Q_MOC_RUN
#include "client/task.h"
#endif

#include <QObject>

class QAction;

namespace irscope {

class Workbench;

class BaselineController : public QObject {
    Q_OBJECT

public:
    explicit BaselineController(Workbench &workbench);

    [[nodiscard]] const QList<QAction *> &actions() const { return actions_; }

    /// Runs `options.file` as the baseline for the input that has just been opened. Unless `options` has a
    /// step, then compares the results in `options.function`, or else in a function that differs.
    void compareWith(const RunOptions &options);

    /// Runs the input through another compiler as the baseline. Then shows where the gap opens, in `function`
    /// if one is given.
    void compareWithCompiler(const std::string &compiler, std::optional<std::string> function = {});

    /// Makes this run the baseline.
    void pin();
    /// Compares this run's result with the baseline's, in a tab that shows differences.
    void compareResults();

    /// Runs a document's baseline for the input that has just been opened.
    void restore(SavedRun baseline);
    /// Returns the baseline to save, even if it is still running, or came from a document and failed to run.
    [[nodiscard]] std::optional<SavedRun> saved() const;

signals:
    /// Emitted when the user pins or unpins a baseline.
    void baselinePinned();

private:
    /// What is to be shown once the runs have been compared.
    enum class ShowAfterCompare : std::uint8_t { Nothing, Results, Difference, Gap };

    void unpin();
    void askForFile();
    void askForFunction();
    /// Both read a file and start its run as the baseline. They return true on success.
    Task<bool> loadChosenFile(QString path);
    Task<bool> loadWithOptions(RunOptions options);
    void startBaseline(ShowAfterCompare toShow, std::optional<std::string> function = {});
    void baselineEnded();
    /// Returns false if the diff of the runs is not ready yet.
    bool showComparison(ShowAfterCompare toShow, const std::optional<std::string> &wanted);
    /// Goes from the Result tab, which shows one run only, to Diff.
    void leaveResultTab();
    void goToDivergence();
    /// Returns false if the functions have no gap.
    bool goToGap(std::span<const RunDiff::FunctionDiff> functions);
    /// Makes the baseline this run, so that its steps can be browsed, and this run the baseline.
    void swap();
    void goToDifferentFunction(int direction);
    void updateActions();

    Workbench &workbench_;
    Document runner_; ///< Runs the baseline, unless the window's own finished run was pinned.
    bool isRunning_ = false;
    bool isRestored_ = false; ///< True if `runner_` has the baseline of a saved document.
    PendingMove toShow_;      ///< Calls `showComparison`.
    QList<QAction *> actions_;
    QAction *unpin_ = nullptr;
    QAction *results_ = nullptr;
    QList<QAction *> needDiff_;
    Task<bool> loading_;
};

} // namespace irscope
