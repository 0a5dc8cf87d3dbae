/// Remembers which saved runs the user trusts: runs that this user saved, or has allowed before.
#pragma once

#include "document/format/saved.h"

#include <QString>

namespace irscope {

/// Returns a hash of the run in its saved form. If its permissions may depend on the current folder, the hash
/// covers that folder too: a copy of a trusted document must not load another folder's "./plugin.so".
[[nodiscard]] QString consentKeyOf(const SavedRun &run);

[[nodiscard]] bool hasConsent(const QString &key);

/// Stores the consent on disk. If that fails, the user is asked again next time.
void rememberConsent(const QString &key);

} // namespace irscope
