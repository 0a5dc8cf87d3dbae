/// Saves a document in a form that can be passed on: with few of the user's paths, and a note of what it
/// holds.
#pragma once

#include "document/format/saved.h"

#include <QString>

namespace irscope {

/// Whether an option may name a profile. That knows a static function by the path of its source file, so the
/// path must stay.
[[nodiscard]] bool mayUseProfile(const Settings &settings);

/// The run without the user's folders in its name and in the source paths of its compiled module.
[[nodiscard]] SavedRun withoutSourceFolders(SavedRun run);

/// Writes "~/" for the home folder in the paths of plugins and compiler flags, and back.
void abbreviateHome(Settings &settings);
void expandHome(Settings &settings);

/// Takes out the source folders, abbreviates the home folder, writes the file, and remembers that the user
/// trusts those of its runs that are not confined. Returns a sentence that says which sources and flags the
/// file holds.
[[nodiscard]] Result<std::string> saveDocument(const QString &path, Saved saved);

} // namespace irscope
