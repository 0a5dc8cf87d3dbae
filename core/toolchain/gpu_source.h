/// The flags with which clang compiles the device code of a CUDA or HIP file, with or without an SDK.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// Returns the start of the triple for which the input's kernels are compiled.
[[nodiscard]] const char *deviceArchitecture(const Input &input);
[[nodiscard]] const char *deviceTriple(const Input &input);

/// The SDK is used if the flags name one, or if it is installed and they have no -nogpuinc. Else
/// `<irscope/gpu_runtime.h>` stands in for its headers.
[[nodiscard]] std::vector<std::string> deviceFlags(const Input &input, const Settings &settings);

/// Returns the flags that let a command find irscope's headers, which are in `folder`.
[[nodiscard]] std::vector<std::string> ownHeaderFlags(const std::vector<std::string> &command,
                                                      const std::string &folder);

} // namespace irscope
