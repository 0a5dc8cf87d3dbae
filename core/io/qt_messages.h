/// Keeps Qt's remarks about its own environment off standard error.
#pragma once

namespace irscope {

/// Drops the warnings that Qt prints in any program that runs without a desktop session. All others are still
/// printed. Call it before the application object is made.
void dropHeadlessWarnings();

} // namespace irscope
