/// Finds the worker executable and the pass plugin, in a build tree or an installation.
#pragma once

#include <QString>

#include <string>

namespace irscope {

[[nodiscard]] QString workerPath();
/// Returns the flag that loads irscope's pass plugin into `opt`; empty if the plugin is missing.
[[nodiscard]] std::string ownPluginFlag();

} // namespace irscope
