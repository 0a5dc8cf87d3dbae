/// Finds the worker executable and the libraries that go with it, in a build tree or an installation.
#pragma once

#include <QString>

#include <string>

namespace irscope {

[[nodiscard]] QString workerPath();
/// Returns the folder that holds bin, lib and share.
[[nodiscard]] std::string installationFolder();
/// Returns the flag that loads irscope's pass plugin into `opt`; empty if the plugin is missing.
[[nodiscard]] std::string ownPluginFlag();
/// Returns the path of the library that a program from `detect-undefined` loads.
[[nodiscard]] std::string checkerPath();
/// Returns "irscope-cli" if the PATH finds this installation's, and else its path.
[[nodiscard]] std::string commandLineProgram();

} // namespace irscope
