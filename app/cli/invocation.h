/// What all subcommands share: their options, recording the run of FILE, and printing results and errors.
#pragma once

#include "document/format/saved.h"
#include "terminal.h"
#include "workspace/options.h"

#include <QJsonObject>

namespace irscope::cli {

struct Options : RunOptions {
    bool json = false;
    std::optional<bool> colour; ///< Empty for --color=auto.

    [[nodiscard]] StepIndex stepOrLast() const { return step ? StepIndex{*step} : lastStep; }
};

class Invocation {
public:
    explicit Invocation(Options options = {}) : options(std::move(options)) {}

    [[nodiscard]] std::optional<Failure> open();
    /// Opens the file and records the run up to --step. Returns a failure only if there is nothing to show.
    /// If a pass fails, the earlier steps remain and `finish` reports the failure.
    [[nodiscard]] std::optional<Failure> record();
    /// Like `record`, for a command that needs --function unless the module defines only one.
    [[nodiscard]] std::optional<Failure> recordFunction();
    /// Opens the file for an export. Records the run only if that is needed for the step numbers of --skip.
    [[nodiscard]] std::optional<Failure> openForExport() {
        return options.skipped.empty() ? open() : record();
    }
    /// Records `baseline` in place of a file. The message of a failure starts with `name`.
    [[nodiscard]] std::optional<Failure> recordBaseline(SavedRun baseline, const Limits &limits,
                                                        const std::string &name);

    [[nodiscard]] const Trace &trace() const { return *trace_; }
    [[nodiscard]] StepIndex step() const { return step_; }
    /// Returns the step to compare with: `from`, else the step before --step, else the input.
    [[nodiscard]] Result<StepIndex> base(std::optional<std::uint32_t> from) const;
    /// Returns the function that --function names, or `ValueId::None`.
    [[nodiscard]] ValueId function() const { return function_; }
    /// Returns the failure that ended the run after the recorded steps, if any.
    [[nodiscard]] const std::optional<Failure> &runFailure() const { return runFailure_; }

    [[nodiscard]] Terminal terminal() const { return Terminal(options.colour); }
    /// Prints the warnings of a run, and what the compiler or a failed step wrote, on standard error.
    static void printDiagnostics(const Run &run);
    /// Prints `result` with an `error` key if --json is given, and the failure. Returns the exit status.
    [[nodiscard]] int finish(QJsonObject result, const std::optional<Failure> &failure) const;
    [[nodiscard]] int finish(QJsonObject result) const { return finish(std::move(result), runFailure_); }
    [[nodiscard]] int fail(const Failure &failure) const { return finish({}, failure); }
    /// Like `fail`, with the input's name before the message.
    [[nodiscard]] int failForInput(const std::string &message) const {
        return fail({document.input().name + ": " + message});
    }

    Options options;
    Document document;
    SavedDocument saved; ///< Once FILE is open, the title, notes, selection and baseline that it holds.

private:
    std::shared_ptr<const Trace> trace_ = std::make_shared<Trace>();
    StepIndex step_{};
    ValueId function_{};
    std::optional<Failure> runFailure_;
};

void warn(const std::string &message);

/// Shows a line on a terminal's standard error, in place of the last. Empty text removes it.
void showProgress(const QString &text);

/// Prints the message on standard error, and returns the exit status.
int printFailure(const Failure &failure);

/// Returns `failure` with `prefix` before its message, unless the message already starts with it.
[[nodiscard]] Failure prefixed(Failure failure, const std::string &prefix);

/// Serializes `result`, with the failure's message, or null, under the `error` key.
[[nodiscard]] std::string jsonText(QJsonObject result, const std::optional<Failure> &failure);

} // namespace irscope::cli
