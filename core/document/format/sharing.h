/// Saves a document so that it can be shared: removes most of the user's paths, and reports what it contains.
#pragma once

#include "document/format/saved.h"

#include <QString>

namespace irscope {

/// Removes the user's folders from the source paths in a module, and in the edits that `settings` makes to
/// it. Does nothing if the run may use a profile, which identifies a static function by the path of its
/// source file.
void makeSourcePathsRelative(std::string &module, Settings &settings);

/// Returns the run without the user's folders in the input's name and the compiled module's source paths.
[[nodiscard]] SavedRun withoutSourceFolders(SavedRun run);

/// Replace the home folder with "~" in the settings that hold paths, and the reverse.
void abbreviateHome(SavedRun &run);
void expandHome(SavedRun &run);

/// Takes out the source folders and most environment variables, abbreviates the home folder, writes the file,
/// and remembers that the user trusts those of its runs that are not confined. Returns a sentence that says
/// which sources and flags the file holds.
[[nodiscard]] Result<std::string> saveDocument(const QString &path, SavedDocument saved);

} // namespace irscope
