/// Filters Qt's warnings about a missing desktop session out of standard error.
#pragma once

namespace irscope {

/// Drops the warnings that Qt prints in any program that runs without a desktop session. All others are still
/// printed. Call it before the application object is made.
void dropHeadlessWarnings();

} // namespace irscope
