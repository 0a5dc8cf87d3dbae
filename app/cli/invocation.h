/// What every command does first: opens the file, runs it, and finds the step and function that are meant.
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
    /// The values of a `Command`'s own parameters, by their names there. A flag that is given has an empty
    /// one.
    std::map<std::string, std::string> given;
};

class Invocation {
public:
    explicit Invocation(Options options) : options(std::move(options)) {}

    [[nodiscard]] std::optional<Failure> open();
    /// Opens the file and records it as far as --step. A failure here leaves nothing to show; a pass that
    /// breaks does, and is reported by `finish`.
    [[nodiscard]] std::optional<Failure> record();

    [[nodiscard]] const Trace &trace() const { return *trace_; }
    [[nodiscard]] StepIndex step() const { return step_; }
    /// --from; else the step before --step; else the input.
    [[nodiscard]] Result<StepIndex> base() const;
    /// None without --function.
    [[nodiscard]] ValueId function() const { return function_; }
    /// What broke after the steps that there are.
    [[nodiscard]] const std::optional<Failure> &runFailure() const { return runFailure_; }

    /// Prints the warnings of a run, and what the compiler or a failed step wrote, on standard error.
    static void printDiagnostics(const Run &run);
    /// Prints a JSON result with its `error` key, if one is wanted, and any error. Gives the exit status.
    [[nodiscard]] int finish(QJsonObject result = {}) const;
    [[nodiscard]] int fail(const Failure &failure) const;

    const Options options;
    Document document;
    Saved saved; ///< Once FILE is open, the title, notes, selection and baseline that it holds.

private:
    std::shared_ptr<const Trace> trace_ = std::make_shared<Trace>();
    StepIndex step_{};
    ValueId function_{};
    std::optional<Failure> runFailure_;
};

/// Prints the message on standard error, and gives the exit status.
int printFailure(const Failure &failure);

/// Describes a command without CLI11, whose header takes longer to compile than the command.
struct Command {
    struct Parameter {
        const char *name; ///< Such as "--test", "-o,--output", or "SECOND" for one without a flag.
        const char *type; ///< What the help calls its value; null for a flag.
        const char *help;
        bool required = false;
        std::vector<std::string> choices; ///< Empty for any value.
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
