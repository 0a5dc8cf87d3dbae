/// Converts settings from and to version 1 of the format, in which all source ran with opt's and llc's
/// passes.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// Changes the settings so that they give the results that they gave in version 1.
void upgradeFromVersion1(const Input &input, Settings &settings);

/// Returns the settings as version 1 wrote them. They need the same permissions as `settings`.
[[nodiscard]] Settings asInVersion1(const Input &input, Settings settings);

} // namespace irscope
