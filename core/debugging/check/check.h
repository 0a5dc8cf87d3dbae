/// Runs code before and after its steps, finds the first step that changes its behaviour, and says whose
/// fault that is. docs/check.md gives the rules.
#pragma once

#include "client/task.h"
#include "document/document.h"

namespace irscope {

struct CheckOptions {
    /// Empty for the program if there is `main`, and else for all functions that other modules can call.
    std::string function;
    std::vector<std::string> arguments; ///< The program's.
    QString standardInput;              ///< A file; empty for no input.
    std::vector<std::string> linkFlags;
    QString folder;                ///< What the paths above are relative to; empty for the current folder.
    std::optional<double> seconds; ///< The time limit for the program as it is in the input; 0 for none.
    StepIndex last = lastStep;
    bool trustsDocument = false; ///< Without this, the code of a confined input does not run.
};

/// A finding, with the trace and the step that its instruction belongs to.
struct PlacedFinding {
    Finding finding;
    std::shared_ptr<const Trace> trace;
    StepIndex step{};
};

struct CheckResult {
    struct Function {
        std::string name;
        Verdict verdict = Verdict::Same;
        std::uint32_t compared = 0;
    };

    Verdict verdict = Verdict::Same;
    std::optional<StepIndex> step; ///< The first after which the behaviour is different.
    std::string function;          ///< The one that was called; empty for a program.
    std::vector<NamedValue> arguments;
    std::vector<NamedValue> otherInputs;
    std::string before; ///< What the code does without the step and with it; empty if it does the same.
    std::string after;
    /// For Undefined the undefined behaviour, for Unknown the doubt, and for Miscompiled any undefined
    /// behaviour that the step adds.
    PlacedFinding cause;
    std::string reason;         ///< A clause on why the verdict is Unknown, if there is no cause.
    std::uint32_t compared = 0; ///< The number of inputs on which the behaviour stayed the same.
    std::vector<Function> functions;
    std::vector<std::string> notes; ///< Sentences on what was left out.
};

using CheckProgress = std::function<void(const QString &)>;

/// Returns true if the check would link and run a program.
[[nodiscard]] bool checksProgram(const Trace &trace, const CheckOptions &options);

/// The run must have reached `options.last` or ended. Cancel the task if another run starts.
Task<Result<CheckResult>> checkRun(const Document &document, CheckOptions options, CheckProgress progress);

/// Checks the IR that one run ends with against that of another. The result has no step.
Task<Result<CheckResult>> checkPair(const Document &before, const Document &after, CheckOptions options,
                                    CheckProgress progress);

/// Checks the functions that each step of a plugin's passes changes. Returns the number of such steps.
Task<Result<std::size_t>> checkPluginSteps(const Document &document,
                                           std::function<void(StepIndex, const CheckResult &)> checked);

} // namespace irscope
