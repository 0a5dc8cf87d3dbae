/// What all subcommands share: their options, recording the run of FILE, and printing results and errors.
#pragma once

#include "document/format/saved.h"
#include "workspace/options.h"

#include <QJsonObject>

#include <map>

namespace irscope::cli {

struct Options : RunOptions {
    bool json = false;
    std::string colour = "auto";
    bool allSteps = false;
    std::optional<std::uint32_t> from;
    std::string secondFile;
    std::string kind = "cfg";
    std::string format;
    std::string layout = "layered";
    bool diff = false;
    std::string output;
    std::string kernel;
    std::string reflection;
    /// The values of a `Command`'s own parameters, by `Parameter::name`. A flag's value is empty.
    std::map<std::string, std::string> given;
};

class Invocation {
public:
    explicit Invocation(Options options) : options(std::move(options)) {}

    [[nodiscard]] std::optional<Failure> open();
    /// Opens the file and records the run up to --step. Returns a failure only if there is nothing to show.
    /// If a pass fails, the earlier steps remain and `finish` reports the failure.
    [[nodiscard]] std::optional<Failure> record();

    [[nodiscard]] const Trace &trace() const { return *trace_; }
    [[nodiscard]] StepIndex step() const { return step_; }
    /// Returns the step to compare with: --from, else the step before --step, else the input.
    [[nodiscard]] Result<StepIndex> base() const;
    /// Returns the function that --function names, or `ValueId::None`.
    [[nodiscard]] ValueId function() const { return function_; }
    /// Returns the failure that ended the run after the recorded steps, if any.
    [[nodiscard]] const std::optional<Failure> &runFailure() const { return runFailure_; }

    /// Prints the warnings of a run, and what the compiler or a failed step wrote, on standard error.
    static void printDiagnostics(const Run &run);
    /// Prints `result` with an `error` key if --json is given, and any run failure. Returns the exit status.
    [[nodiscard]] int finish(QJsonObject result = {}) const;
    [[nodiscard]] int fail(const Failure &failure) const;

    const Options options;
    Document document;
    SavedDocument saved; ///< Once FILE is open, the title, notes, selection and baseline that it holds.

private:
    std::shared_ptr<const Trace> trace_ = std::make_shared<Trace>();
    StepIndex step_{};
    ValueId function_{};
    std::optional<Failure> runFailure_;
};

/// Prints the message on standard error, and returns the exit status.
int printFailure(const Failure &failure);

/// Describes a command without CLI11, whose header takes longer to compile than the command.
struct Command {
    struct Parameter {
        const char *name; ///< Such as "--test", "-o,--output", or "SECOND" for a positional argument.
        const char *type; ///< The value's name in the help; null for a flag.
        const char *help;
        bool required = false;
        std::vector<std::string> choices; ///< The allowed values; empty allows any.
    };

    const char *name;
    int (*run)(Invocation &);
    const char *summary;
    const char *examples;
    std::vector<Parameter> parameters;
};

Command blameCommand();
Command searchCommand();
Command compareCommand();
Command bisectCommand();
Command reportCommand();
Command remarksCommand();
Command totalsCommand();
Command saveCommand();
Command htmlCommand();

int steps(Invocation &invocation);
int show(Invocation &invocation);
int diff(Invocation &invocation);
int graph(Invocation &invocation);
int exportModule(Invocation &invocation);

} // namespace irscope::cli
