/// What a document may do only with its user's consent: all by which it could reach outside itself.
#pragma once

#include "document/format/saved.h"

namespace irscope {

/// Each as what the document asks to do, such as "load the plugin /a/b.so". Empty for a harmless run.
[[nodiscard]] std::vector<std::string> requiredPermissions(const SavedRun &run);

/// The files that the run can be seen to read, as further requests. This is only so that the user is asked
/// before the run fails: it is the kernel that keeps a confined input from reading files.
[[nodiscard]] std::vector<std::string> fileRequestsOf(const SavedRun &run);

/// The run without all that `requiredPermissions` lists. Such a pass gives its place, and its id, to one that
/// does nothing, so that skips and notes keep their meaning.
[[nodiscard]] SavedRun withoutPermissions(SavedRun run);

/// Puts back into a run that began as `withoutPermissions(original)`, and may have been edited since, what
/// was taken out. What the user has replaced stays replaced.
[[nodiscard]] SavedRun withPermissionsOf(const SavedRun &original, SavedRun run);

} // namespace irscope
