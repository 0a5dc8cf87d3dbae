/// Checks settings, and changes to them, against the capabilities of the program that runs the passes.
#pragma once

#include "base/result.h"
#include "protocol/settings.h"

#include <optional>

namespace irscope {

struct PendingOptions;

/// Returns why a capability that the change needs is off; empty if the change is allowed. Removing an edit or
/// a skip is always allowed. So is new pipeline text, since another host may run it.
[[nodiscard]] std::string_view whyNotChange(Capabilities capabilities, const Settings &before,
                                            const Settings &after);

/// Returns an error if the settings or options ask for something that the capabilities lack.
[[nodiscard]] std::optional<Failure> refusalOfRun(Capabilities capabilities, const Settings &settings,
                                                  const PendingOptions &options);

} // namespace irscope
