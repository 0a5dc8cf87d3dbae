/// The part of trust.h that concerns a document's compiler, command, directory and environment.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// Returns the program that compiles the input with these settings.
[[nodiscard]] std::string compilerOf(const Input &input, const Settings &settings);

/// Returns a phrase for each thing in those four settings that needs consent.
[[nodiscard]] std::vector<std::string> commandPermissions(const Input &input, const Settings &settings);

/// Removes what `commandPermissions` lists. The system's compiler replaces one that needs consent.
void removeCommandPermissions(const Input &input, Settings &settings);

/// Restores what `removeCommandPermissions` took from `original`, except in settings that have changed since.
void restoreCommandPermissions(const Input &input, const Settings &original, Settings &settings);

} // namespace irscope
