/// The options for running the code, which `check` and `report` share.
#pragma once

#include "commands/bisect.h"
#include "debugging/check/check.h"

namespace irscope::cli {

struct ProgramOptions {
    std::vector<std::string> arguments;
    QString standardInput;
    std::vector<std::string> linkFlags;
};

void addProgramOptions(Command &command, ProgramOptions &own);

/// Records the run with the source lines that a check names.
[[nodiscard]] std::optional<Failure> recordForCheck(Invocation &invocation);

[[nodiscard]] Result<CheckOptions> checkOptionsOf(const ProgramOptions &program, const TestOptions &test,
                                                  const Invocation &invocation);

} // namespace irscope::cli
