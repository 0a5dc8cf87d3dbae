/// Allowlists of the LLVM passes and options that load no code, start no program and access no file.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// `name` has no parameters. A pass that touches files only when an option names one counts as harmless.
[[nodiscard]] bool isHarmlessPass(std::string_view name);

/// `option` is one word, such as "-inline-threshold=0".
[[nodiscard]] bool isHarmlessLlvmOption(const std::string &option);

} // namespace irscope
