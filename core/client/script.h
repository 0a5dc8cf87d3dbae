/// Runs a shell script in a process group of its own, of which nothing outlives the script or this program.
#pragma once

#include "client/task.h"

#include <QStringList>

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace irscope {

struct Script {
    std::string text;      ///< For /bin/sh, with nothing on standard input.
    QStringList arguments; ///< $1 and so on.
    QString folder;        ///< Empty for the current one.
    double seconds = 0;    ///< 0 for no limit.
    std::function<void(const QByteArray &)> printed;
    std::stop_token stop; ///< Kills it, for a caller that wants to go on afterwards.
    /// If set, it can read only the system's files, its folder and these. See posix/confinement.h.
    std::optional<std::vector<std::string>> readable;
};

struct ScriptResult {
    /// As a shell has it: 127 if it could not start, and 128 more than the signal that killed it.
    int status = 0;
    bool timedOut = false;
    double seconds = 0;
    std::string output; ///< Both streams. Of a long one, the start and the end.

    /// Such as "exit status 1" or "SIGSEGV".
    [[nodiscard]] std::string describeExit() const;
};

constexpr int statusOfSignals = 128;

Task<ScriptResult> runScript(Script script);

} // namespace irscope
