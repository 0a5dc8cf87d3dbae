/// Runs a shell script in its own process group, which is killed when the script or this program ends.
#pragma once

#include "client/task.h"

#include <QStringList>

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace irscope {

struct Script {
    std::string text;      ///< Run by /bin/sh, with empty standard input.
    QStringList arguments; ///< $1 and so on.
    QString folder;        ///< The working directory; empty for the current one.
    double seconds = 0;    ///< The time limit; 0 for none.
    std::function<void(const QByteArray &)> printed;
    std::stop_token stop; ///< A stop request kills the script, and the task still returns a result.
    /// If set, the script can read only system files, its folder and these paths. See base/confinement.h.
    std::optional<std::vector<std::string>> readable;
};

struct ScriptResult {
    /// The exit status as in a shell: 127 if the script could not start, 128 + N if signal N killed it.
    int status = 0;
    bool timedOut = false;
    double seconds = 0;
    std::string output; ///< Standard output and standard error. If they are long, the middle is left out.

    /// Returns a text such as "exit status 1" or "SIGSEGV".
    [[nodiscard]] std::string describeExit() const;
};

constexpr int statusOfSignals = 128;

Task<ScriptResult> runScript(Script script);

} // namespace irscope
