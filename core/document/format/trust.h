/// Finds and removes the settings of a document that need consent: they may load code or access files.
#pragma once

#include "document/format/saved.h"

namespace irscope {

/// Returns a phrase for each permission needed, such as "load the plugin /a/b.so". Empty for a harmless run.
[[nodiscard]] std::vector<std::string> requiredPermissions(const SavedRun &run);

/// Returns a phrase for each file read that is visible in the run's text. This only lets the user be asked
/// before the run fails: it is the operating system that keeps a confined input from reading files.
[[nodiscard]] std::vector<std::string> fileRequestsOf(const SavedRun &run);

/// Returns the run without everything that `requiredPermissions` lists. An unsafe pass is replaced by a no-op
/// pass with the same id, so that skips and notes keep their meaning.
[[nodiscard]] SavedRun withoutPermissions(SavedRun run);

/// Restores what `withoutPermissions(original)` removed. `run` is that result, perhaps edited since. Settings
/// that the user has replaced are not restored.
[[nodiscard]] SavedRun withPermissionsOf(const SavedRun &original, SavedRun run);

} // namespace irscope
