/// Describes how a step failed (exit status, output patterns), to recognise the same failure in opt or llc.
#pragma once

#include "client/script.h"
#include "model/trace.h"

namespace irscope {

struct FailureSignature {
    enum class Kind : std::uint8_t { None, Crash, Exit, Hang, OutOfMemory, Error, Invalid };

    Kind kind = Kind::None;
    std::optional<int> status; ///< The exit status as a shell reports it. If unset, any status but 0 matches.
    /// Regular expressions, valid for both `grep -E` and Qt. Each must match a line of the output.
    QStringList patterns;
    double seconds = 0;          ///< For a hang, the timeout.
    std::uint64_t kilobytes = 0; ///< For running out of memory, the memory limit.

    explicit operator bool() const { return kind != Kind::None; }
    [[nodiscard]] bool matches(const ScriptResult &result) const;
    /// Adds a pattern for the crash site, taken from an LLVM stack trace that is not symbolised.
    void addCrashSite(const std::string &output);
    /// Returns a phrase such as "the same crash".
    [[nodiscard]] std::string describeMatch() const;
};

/// Derives the signature from the run's failure message and the step's output.
[[nodiscard]] FailureSignature failureSignatureOf(const Trace &trace, StepIndex step,
                                                  const std::string &message);

/// Derives the signature from the verifier's message, which may follow a prefix.
[[nodiscard]] FailureSignature signatureOfInvalidIr(const std::string &verifierMessage);

} // namespace irscope
