/// Remembers which runs of documents the user trusts: those that were saved here, or allowed once.
#pragma once

#include "document/format/saved.h"

#include <QString>

namespace irscope {

/// A hash of the run as a file holds it. If what the run asks for may depend on the current folder, the hash
/// covers that folder too: a copy of a trusted document must not load another folder's "./plugin.so".
[[nodiscard]] QString consentKeyOf(const SavedRun &run);

[[nodiscard]] bool hasConsent(const QString &key);

/// If it cannot be written down, the user is asked again next time.
void rememberConsent(const QString &key);

} // namespace irscope
