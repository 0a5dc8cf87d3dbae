/// Takes a source file's compiler flags from its project's compile_commands.json.
#pragma once

#include "base/result.h"

#include <QString>

#include <vector>

namespace irscope {

/// The nearest compile_commands.json in the file's folder or one above it, or in a `build` folder there.
[[nodiscard]] QString findCompileCommands(const QString &source);

struct DatabaseFlags {
    /// Those that say what the source means: include paths, macros, language and machine options.
    std::vector<std::string> kept;
    /// Those that are not known to be harmless, since the database may have come with a download. Flags for
    /// warnings, outputs, linking and the optimisation level are in neither list.
    std::vector<std::string> dropped;
};

/// Response files and configuration files are expanded first. The result is empty if the database has no
/// entry for the file.
[[nodiscard]] Result<DatabaseFlags> flagsFromDatabase(const QString &database, const QString &source);

} // namespace irscope
