/// Saves a bug report for a step, with a command that has been seen to reproduce it.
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
    std::string stepOutput;     ///< By the step, in irscope.
    std::string runDescription; ///< The run's input, pipeline and target, a line each.
    FailureSignature signature;
    std::optional<ModuleTest> test; ///< For wrong code: it passes before the step, and fails after it.
    /// The one that reproduces it; else the first that was tried; none if only irscope can run the step.
    std::optional<Reproducer> reproducer;
    bool reproduces = false;
    bool isOnlyAboutUnit = false; ///< The command changes other functions too.
    std::string output;           ///< Of that command, with its stack trace.
    std::vector<FailedAttempt> failedAttempts;
    Limits limits;
    std::optional<std::vector<std::string>> readable; ///< For the scripts of a confined input, its plugins.

    QString folder;
    QStringList files; ///< Their names in that folder.
    /// What llvm-reduce has made of it.
    struct {
        QString name;
        std::string command;
        qint64 bytesBefore = 0;
        qint64 bytesAfter = 0;
    } reduced;

    [[nodiscard]] std::string command() const { return reproducer ? reproducer->text(signature) : ""; }
    /// What a command must give to reproduce the step, such as "the same crash".
    [[nodiscard]] std::string sameness() const {
        return test ? "a module that fails the test in the same way" : signature.describeMatch();
    }
};

using ProgressCallback = std::function<void(const QString &)>;

/// The run's failed step, if it has one.
[[nodiscard]] std::optional<StepIndex> failedStep(const Document &document);

/// The document's run must have reached the step. Cancel the task if another run starts. Nothing is written
/// to `folder` until the end, and nothing in it is replaced: if it has files of a report's names, the report
/// goes into a new folder in it.
Task<Result<BugReport>> saveBugReport(const Document &document, StepIndex step, QString folder,
                                      ProgressCallback activity, std::optional<ModuleTest> test = {});

/// Runs a reproducer in a folder that holds its input, within the limits of a run.
Task<ScriptResult> runReproducer(const BugReport &report, const Reproducer &reproducer, QString folder,
                                 bool symbolises);

} // namespace irscope
