/// Splits a line of text that a user types into tokens, for highlighting, indenting and bracket matching.
#pragma once

#include "syntax/tokens.h"

namespace irscope {

enum class SourceLanguage : std::uint8_t { Plain, C, Cxx, Rust, OpenCl, Glsl, Hlsl, Cuda, Llvm, Spirv, Mlir };

/// Returns the tokens of one line, without white space. Each bracket is a Plain token of its own.
/// `state` says what the line before left open, such as a comment, and is updated. It is 0 for the first
/// line.
[[nodiscard]] std::vector<Token> tokenizeSource(std::string_view line, SourceLanguage language, int &state);

/// Returns what starts a comment that lasts until the end of the line.
[[nodiscard]] std::string_view lineCommentOf(SourceLanguage language);

} // namespace irscope
