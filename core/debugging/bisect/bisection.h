/// Finds the first step after which the user's command fails on the exported module.
#pragma once

#include "client/task.h"
#include "debugging/bisect/bisect_search.h"
#include "document/document.h"

namespace irscope {

struct BisectOptions {
    std::string command; ///< The test command, run by /bin/sh. See `bindFile` for `{}`.
    QString extension;   ///< Selects the export format; empty for `defaultBisectExtension`.
    std::string kernel;  ///< The Vulkan kernel to test. If empty, the command must pass for each kernel.
    QString folder;      ///< Where the command runs; empty for the current folder.
    StepIndex last = lastStep;
    /// The command's timeout; 0 for none. A timeout counts as a failure. The default is the run's time limit
    /// when testing the input, and after that 30 s plus ten times what the input took.
    std::optional<double> seconds;
};

struct BisectAttempt {
    StepIndex step{};
    TestResult verdict = TestResult::CannotTell;
    std::string exitDescription; ///< Such as "exit status 1".
    std::string output;
};

struct BisectProgress {
    std::function<void(StepIndex step, int triesLeft)> trying;
    /// Called with each result, except for a step whose file is identical to one that has been tested.
    std::function<void(const BisectAttempt &)> tried;
};

/// The steps that may be to blame, in order. Untestable steps give several; the first may be the input.
using CandidateSteps = std::vector<StepIndex>;

/// The extension that stands for the file that the compiler's command makes, such as an executable.
inline constexpr const char *commandOutputExtension = "out";

/// Returns true if the run is in a compiler or a linker, so that there is such a file.
[[nodiscard]] bool hasCommandOutput(const Document &document);

/// Returns "mlir" for MLIR input, "spv" if the run ends in SPIR-V, "out" for a link, else "ll".
[[nodiscard]] QString defaultBisectExtension(const Document &document);

/// Bisects the run, which must have reached `options.last` or ended. Cancel the task if another run starts.
/// If a step of the run failed, the search ends at the step before it.
Task<Result<CandidateSteps>> bisect(const Document &document, BisectOptions options, BisectProgress progress);

/// Returns a sentence that describes the result to the user.
[[nodiscard]] std::string describeCandidates(const Trace &trace, const CandidateSteps &candidates);

} // namespace irscope
