/// Holds the state that the readers of LLVM IR, MLIR and SPIR-V share while they read one log.
#pragma once

#include "worker/log/banner.h"
#include "worker/log/line_reader.h"
#include "worker/log/pending_steps.h"
#include "worker/writer/tables.h"

namespace irscope::log {

struct Log {
    Log(const Input &input, Channel &channel) : input(input), channel(channel) {}

    /// Returns the start of a message, "NAME:LINE: ".
    [[nodiscard]] std::string locationOf(std::uint64_t line) const;
    [[nodiscard]] bool isAtEnd();
    /// Sends how much has been read, if that has grown enough.
    void reportProgress();
    void warnOfCutDump(std::uint64_t line);
    /// Describes a step that is no pass, such as "[next module]".
    [[nodiscard]] StepStart ownStep(const char *name);
    /// Makes the run end with the crash. `isInLatestStep` is true if the log names the pass.
    void endWith(const Crash &crash, bool isInLatestStep);

    const Input &input;
    Channel &channel;
    LineReader lines{input};
    Tables tables{channel};
    PendingSteps steps{channel};
    std::string output; ///< What the compiler has printed since the last step.
    bool hasCode = false;
    std::optional<Failure> failure;
    bool hasFailedStep = false; ///< True if `failure` is that of the latest step.
    std::uint64_t nextProgress = 0;
    std::optional<bool> hasTopLevelMarks; ///< Kept, since a log can return to MLIR many times.
};

/// These read up to the end of the log, or up to a dump in the other language. The latest step gets the
/// module as it is first seen.
void readLlvm(Log &log);
void readMlir(Log &log);

/// Reads all of a log of `spirv-opt --print-all`, and ends the run.
[[noreturn]] void readSpirv(Log &log);

} // namespace irscope::log
