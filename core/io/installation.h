/// Where irscope's other files are, in a build tree and in an installed one.
#pragma once

#include <QString>

#include <string>

namespace irscope {

[[nodiscard]] QString workerPath();
/// The flag that gives `opt` irscope's passes. Empty if the plugin is not there.
[[nodiscard]] std::string ownPluginFlag();

} // namespace irscope
