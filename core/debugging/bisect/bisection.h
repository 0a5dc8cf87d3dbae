/// Finds the first step after which the user's command fails on the exported module.
#pragma once

#include "client/task.h"
#include "debugging/bisect/bisect_search.h"
#include "document/document.h"

namespace irscope {

struct BisectOptions {
    std::string command; ///< For /bin/sh. See `bindFile` for `{}`.
    QString extension;   ///< Names the format; empty for `defaultBisectExtension`.
    std::string kernel;  ///< For Vulkan. Without it the command must pass for each kernel's module.
    QString folder;      ///< Where the command runs; empty for the current folder.
    StepIndex last = lastStep;
    /// After this long the command has hung, which is a failure; 0 for never. The default is the run's own
    /// limit for the input, and from then on 30 s more than ten times what the input took.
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
    /// Not called for a step whose file is the same as one that has been tested.
    std::function<void(const BisectAttempt &)> tried;
};

/// In order. There are several, of which the first may be the input, if some steps could not be tested.
using CandidateSteps = std::vector<StepIndex>;

/// "spv" where the run ends in SPIR-V, else "ll".
[[nodiscard]] QString defaultBisectExtension(const Document &document);

/// The document's run must have got as far as `order.last`, or ended. Cancel the task if another run starts.
/// A run that broke is searched as far as the step before.
Task<Result<CandidateSteps>> bisect(const Document &document, BisectOptions order, BisectProgress progress);

/// A sentence on what was found.
[[nodiscard]] std::string describeCandidates(const Trace &trace, const CandidateSteps &suspects);

} // namespace irscope
