/// The user's test of a module, as a script that a report about wrong code keeps and runs.
#pragma once

#include "client/script.h"
#include "debugging/bisect/bisection.h"

namespace irscope {

struct ModuleTest {
    static constexpr const char *fileName = "test.sh";
    static constexpr int statusOfHang = 124; ///< As `timeout` gives it.

    std::string command; ///< As the user gave it.
    std::string script;  ///< It takes a .ll or .bc file, and makes of it the file that the command wants.
    QString folder;      ///< Where it runs; empty for the current folder.
    std::optional<double> seconds; ///< As in `BisectOptions`.

    double secondsToPass = 0; ///< What it takes on the module before the step.
    int failingStatus = 0;    ///< What it gives on the module after the step.
};

/// Fails if the command wants a kind of file that neither opt nor llc makes of LLVM IR.
[[nodiscard]] Result<ModuleTest> moduleTestOf(const Document &document, const BisectOptions &order);

/// A test that hangs ends with `statusOfHang`.
Task<ScriptResult> runTest(const ModuleTest &test, QString module);

} // namespace irscope
