/// Puts the stages of the chosen target into a pipeline, and tells whether edits have made them unsafe.
#pragma once

#include "protocol/request.h"

#include <functional>
#include <optional>

namespace irscope {

/// Opens those that are not there yet, and takes out those of another target. `open` gives the tree that an
/// `opt -passes` text means.
[[nodiscard]] std::optional<Failure>
openTargetStages(Settings &settings, const std::function<Result<Pipeline>(const std::string &)> &open);

/// Why a Vulkan module may be wrong even if it is valid; empty if there is no reason. Only legalize-vulkan
/// and the passes that follow it, as they are, are known to keep from the back end what it would
/// mistranslate.
[[nodiscard]] std::string doubtAboutLowering(const Settings &settings);

} // namespace irscope
