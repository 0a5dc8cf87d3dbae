/// Prepares the input of a compiler's command: one that the user typed, or one from a project.
#pragma once

#include "workspace/opening.h"

namespace irscope {

/// Prepares `options.command`. The user has typed it, so it needs no consent.
[[nodiscard]] Result<PreparedInput> prepareCommand(const RunOptions &options);

[[nodiscard]] Result<PreparedInput> prepareEntry(std::shared_ptr<const Project> project,
                                                 const ModulePlace &place, const RunOptions &options);

/// Prepares a source file with the command from the nearest database that lists it, if there is one.
[[nodiscard]] Result<PreparedInput> prepareSource(Input file, const RunOptions &options);

} // namespace irscope
