/// Decides which of a build's compiler processes are compilations, and makes database entries of them.
#pragma once

#include "commands/capture/observed_build.h"
#include "toolchain/commands/compile_commands.h"

namespace irscope::cli {

/// Returns an entry for each source file of the process, and one for a link with lld's link-time
/// optimisation. Call it while the process runs, since it reads the response files.
[[nodiscard]] std::vector<CompileEntry> entriesOf(const CompilerProcess &process);

/// Returns false for an entry whose files are gone, or with which a build system only tried the compiler.
[[nodiscard]] bool isWorthKeeping(const CompileEntry &entry);

/// Returns both lists as one, in the order in which a project is shown. A new entry replaces those that had
/// the same file and output, and comes before the others of its file.
[[nodiscard]] std::vector<CompileEntry> merged(std::vector<CompileEntry> old,
                                               const std::vector<CompileEntry> &fresh);

} // namespace irscope::cli
