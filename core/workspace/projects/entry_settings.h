/// Turns an entry of a compilation database into settings, and finds what in it needs the user's consent.
#pragma once

#include "protocol/settings.h"
#include "toolchain/commands/compile_commands.h"

namespace irscope {

struct EntrySettings {
    Settings settings;
    /// The permissions that the user has not yet given to this project. Each continues "asks to".
    std::vector<std::string> requests;
    QStringList consentKeys; ///< One for each request. See consent.h.
    Settings withoutRequests;
    std::vector<std::string> warnings;
};

/// Adds the entry's command, directory and environment to `settings`. The command has its response files
/// expanded, so that what has been checked is what runs. clang stands in for gcc and for a missing compiler.
[[nodiscard]] EntrySettings settingsOfEntry(const CompileEntry &entry, const QString &database,
                                            Settings settings = {});

} // namespace irscope
