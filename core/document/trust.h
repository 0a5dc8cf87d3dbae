/// What a document may do only with its user's consent: all by which it could reach outside itself.
#pragma once

#include "document/saved.h"

namespace irscope {

/// Each as what the document asks to do, such as "load the plugin /a/b.so". Empty for a harmless run.
[[nodiscard]] std::vector<std::string> requestsOf(const SavedRun &run);

/// A run that asks for nothing. A pass that would touch files gives its place, and its id, to one that does
/// nothing, so that skips and notes keep their meaning.
[[nodiscard]] SavedRun withoutRequests(SavedRun run);

/// Puts back into a run that began as `withoutRequests(original)`, and may have been edited since, what was
/// taken out. What the user has replaced stays replaced.
[[nodiscard]] SavedRun withRequestsOf(const SavedRun &original, SavedRun run);

} // namespace irscope
