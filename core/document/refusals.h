/// Checks settings, and changes to them, against the capabilities of the program that runs the passes.
#pragma once

#include "base/result.h"
#include "protocol/settings.h"

#include <optional>

namespace irscope {

struct PendingOptions;

/// Returns the reason of the first capability that the change needs and that is off; empty if there is none.
/// Taking an edit or a skip back needs none, and nor does new pipeline text, which may get another host.
[[nodiscard]] std::string_view whyNotChange(Capabilities capabilities, const Settings &before,
                                            const Settings &after);

/// Returns an error if the settings or options ask for something that the capabilities lack.
[[nodiscard]] std::optional<Failure> refusalOfRun(Capabilities capabilities, const Settings &settings,
                                                  const PendingOptions &options);

} // namespace irscope
