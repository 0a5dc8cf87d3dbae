/// Explains the instructions, flags, attributes and intrinsics of LLVM IR, and SPIR-V's common opcodes.
#pragma once

#include "syntax/tokens.h"

namespace irscope {

/// Returns the sentence for one of a line's tokens, or an empty view. A word can mean different things in
/// different instructions.
[[nodiscard]] std::string_view explainToken(const Line &line, std::span<const Token> tokens,
                                            std::size_t index);

} // namespace irscope
