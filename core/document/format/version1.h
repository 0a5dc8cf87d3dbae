/// Converts documents from and to version 1 of the format. In that version all source ran with opt's and
/// llc's passes, and Vulkan's SPIR-V came from LLVM's back end and was then repaired.
#pragma once

#include "document/format/saved.h"

#include <QJsonObject>

namespace irscope {

/// Moves the passes of the stage "repair" to the stage before it, so that the document can be read.
void mergeRepairStage(QJsonObject &document);

/// Changes a document that was read so that it gives the results that it gave in version 1. A note on a step
/// that no longer exists moves to the step before it.
void upgradeFromVersion1(SavedDocument &saved);

/// Returns the settings as version 1 wrote them. They need the same permissions as `settings`.
[[nodiscard]] Settings asInVersion1(const Input &input, Settings settings);

} // namespace irscope
