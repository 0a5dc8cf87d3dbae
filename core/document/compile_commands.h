/// Takes a source file's compiler flags from its project's compile_commands.json.
#pragma once

#include "model/result.h"

#include <QString>

#include <vector>

namespace irscope {

/// The nearest compile_commands.json in the file's folder or one above it, or in a `build` folder there.
[[nodiscard]] QString findCompileCommands(const QString &source);

/// The flags that say what the source means: include paths, macros, language and machine options. Those that
/// load or run other code, write files or set the optimisation level are left out, since the database may
/// have come with a download. Nothing if the database has no entry for the file.
[[nodiscard]] Result<std::vector<std::string>> flagsFromDatabase(const QString &database,
                                                                 const QString &source);

} // namespace irscope
