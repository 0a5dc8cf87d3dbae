/// How a step failed, in terms by which the same failure is known when another program has it.
#pragma once

#include "client/script.h"
#include "model/trace.h"

namespace irscope {

struct FailureSignature {
    enum class Kind : std::uint8_t { None, Crash, Exit, Hang, OutOfMemory, Error, Invalid };

    Kind kind = Kind::None;
    std::optional<int> status; ///< As a shell has it. Without one, any but 0.
    /// Each must match a line of the output. They mean the same to `grep -E` and to Qt.
    QStringList patterns;
    double seconds = 0;          ///< After which it is a hang.
    std::uint64_t kilobytes = 0; ///< Within which it runs out of memory.

    explicit operator bool() const { return kind != Kind::None; }
    [[nodiscard]] bool matches(const ScriptResult &end) const;
    /// Adds where it crashed, from a stack trace of LLVM's that is not symbolised.
    void addCrashSite(const std::string &output);
    /// Such as "the same crash".
    [[nodiscard]] std::string describeMatch() const;
};

/// From the message with which the run ended, and what the step printed.
[[nodiscard]] FailureSignature failureSignatureOf(const Trace &trace, StepIndex step,
                                                  const std::string &message);

/// From the verifier's words, wherever in a message they start.
[[nodiscard]] FailureSignature signatureOfInvalidIr(const std::string &complaints);

} // namespace irscope
