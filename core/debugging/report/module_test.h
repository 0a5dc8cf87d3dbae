/// Wraps the user's test command in a shell script, which a bug report on a miscompilation saves and runs.
#pragma once

#include "client/script.h"
#include "debugging/bisect/bisection.h"

namespace irscope {

struct ModuleTest {
    static constexpr const char *fileName = "test.sh";

    std::string command; ///< The command as the user gave it.
    std::string script;  ///< Converts a .ll or .bc file to the command's format, and runs the command.
    QString folder;      ///< The working folder; empty for the current folder.
    std::optional<double> seconds; ///< The timeout, as in `BisectOptions`.
    /// True if the script compares the module with a second, earlier one, and so knows undefined behaviour.
    bool comparesModules = false;

    double secondsToPass = 0; ///< The test's duration on the module before the step.
    int failingStatus = 0;    ///< The test's exit status on the module after the step.
};

/// Builds the script. Fails if the command needs a format that one module cannot be compiled to.
[[nodiscard]] Result<ModuleTest> moduleTestOf(const Document &document, const BisectOptions &options);

/// Runs the test on the file `module`, which was made from `original`. A timeout gives `statusOfTimeout`.
Task<ScriptResult> runTest(const ModuleTest &test, QString module, QString original);

} // namespace irscope
