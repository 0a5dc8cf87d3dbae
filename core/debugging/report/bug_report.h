/// Saves a bug report for a step, with a command that has been checked to reproduce the step.
#pragma once

#include "debugging/report/module_test.h"
#include "debugging/report/reproducer.h"
#include "document/document.h"

namespace irscope {

struct BugReport {
    /// A command that was tried, and did not reproduce the step.
    struct FailedAttempt {
        std::string command;
        std::string why;
    };

    StepIndex step{};
    std::string title;          ///< Such as "step 12 (sroa on main)".
    std::string message;        ///< How the step failed, or what it did.
    std::string stepOutput;     ///< What the step printed when irscope ran it.
    std::string runDescription; ///< The run's input, pipeline and target, a line each.
    FailureSignature signature;
    std::optional<ModuleTest> test; ///< For a miscompilation: passes before the step, and fails after it.
    /// The command that reproduces the step, or else the first one tried. None if only irscope can run it.
    std::optional<Reproducer> reproducer;
    bool reproduces = false;
    bool isOnlyAboutUnit = false; ///< The result matches only in the step's function, not in the others.
    std::string output;           ///< The reproducer's output, with its stack trace.
    std::vector<FailedAttempt> failedAttempts;
    Limits limits;
    std::optional<std::vector<std::string>> readable; ///< Plugins that confined scripts may read.

    QString folder;
    QStringList files; ///< The names of the report's files in `folder`.
    /// The module that llvm-reduce has produced, if it has run.
    struct {
        QString name;
        std::string command;
        qint64 bytesBefore = 0;
        qint64 bytesAfter = 0;
        bool mayBeUndefined = false;
    } reduced;

    [[nodiscard]] std::string command() const { return reproducer ? reproducer->text(signature) : ""; }
    /// Describes what a command must produce to reproduce the step, such as "the same crash".
    [[nodiscard]] std::string sameness() const {
        return test ? "a module that fails the test in the same way" : signature.describeMatch();
    }
};

using ProgressCallback = std::function<void(const QString &)>;

/// Returns the step at which the run failed, if any.
[[nodiscard]] std::optional<StepIndex> failedStep(const Document &document);

/// Finds a reproducer and writes the report. The run must have reached the step; cancel the task if another
/// run starts. Nothing is written to `folder` until the end, and no file is replaced: if a file name clashes,
/// the report goes into a new subfolder.
Task<Result<BugReport>> saveBugReport(const Document &document, StepIndex step, QString folder,
                                      ProgressCallback progress, std::optional<ModuleTest> test = {});

/// Runs a reproducer in a folder that holds its input, within the limits of a run.
Task<ScriptResult> runReproducer(const BugReport &report, const Reproducer &reproducer, QString folder,
                                 bool symbolises);

} // namespace irscope
