/// Tells where the recorders for the user's own builds of LLVM are kept, and what they are built from.
#pragma once

#include "base/result.h"

#include <filesystem>

namespace irscope {

/// Returns the folder in the user's cache. It is another one for each build of irscope at `prefix`, since a
/// recorder works only with the irscope whose sources it was built from.
[[nodiscard]] std::filesystem::path ownRecordersFolder(const std::filesystem::path &prefix);

/// Returns the folder with LLVMConfig.cmake, given a build tree, an installation, or a program in either.
[[nodiscard]] Result<std::filesystem::path> llvmPackageOf(const std::filesystem::path &place);

} // namespace irscope
