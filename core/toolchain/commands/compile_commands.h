/// Takes a source file's compiler flags from its project's compile_commands.json.
#pragma once

#include "base/result.h"

#include <QString>

#include <vector>

namespace irscope {

/// Finds the nearest compile_commands.json in the file's folder or above it, or in a `build` folder there.
[[nodiscard]] QString findCompileCommands(const QString &source);

struct DatabaseFlags {
    /// The flags that affect the source's meaning: include paths, macros, language and machine options.
    std::vector<std::string> kept;
    /// The flags that are not known to be harmless, since the database may have been downloaded. Flags for
    /// warnings, outputs, linking and the optimisation level are in neither list.
    std::vector<std::string> dropped;
};

/// Returns the file's flags, after expanding response files and configuration files. The result is empty if
/// the database has no entry for the file.
[[nodiscard]] Result<DatabaseFlags> flagsFromDatabase(const QString &database, const QString &source);

} // namespace irscope
