/// Reads opt's own command line, so that the RUN line of an LLVM test can be pasted.
#pragma once

#include "protocol/request.h"

#include <span>

namespace irscope {

struct OptArgument {
    /// Output is a flag such as -S, which only chooses what opt writes.
    enum class Kind : std::uint8_t { Passes, Plugin, VerifyEach, Output, LlvmOption };

    Kind kind = Kind::LlvmOption;
    std::string value; ///< For LlvmOption, the whole option as one word.
};

/// Parses the first option of `words` and removes it, with its value if that is a separate word.
[[nodiscard]] OptArgument takeOptArgument(std::span<const std::string> &words);

/// Sets the pipeline, LLVM options and plugins from a RUN line, an opt command, or just its arguments. The
/// command's input and output are ignored. Returns false, and changes nothing, for any other text.
bool applyOptCommand(Settings &settings, const std::string &text);

} // namespace irscope
