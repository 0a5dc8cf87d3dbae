/// Reads the labels and the numbers of values, metadata and attribute groups in the IR of a log.
#pragma once

#include "syntax/lexer.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

namespace irscope::log {

/// Like `irscope::nameAt`, but a string ends with its line, because a log can be cut off anywhere.
[[nodiscard]] llvm::StringRef nameAt(llvm::StringRef text);

/// Returns the number of an unnamed value, or nothing if `name` is not a number.
[[nodiscard]] std::optional<std::uint32_t> numberOf(llvm::StringRef name);

/// The prefix of an unnamed block's label in LLVM 8 and earlier, and therefore in DXC.
constexpr llvm::StringLiteral commentedLabel = "; <label>:";

/// Returns the block's printed name if the line starts a block. The name is empty for an unreachable unnamed
/// block, for which old versions print no label.
[[nodiscard]] std::optional<llvm::StringRef> labelIn(llvm::StringRef line);

/// The number of a metadata node (`!7`) or attribute group (`#7`) in one dump. It may differ in the next.
enum class Tag : std::uint32_t {};

[[nodiscard]] constexpr bool isAttributes(Tag tag) {
    return (static_cast<std::uint32_t>(tag) & 1) != 0;
}

[[nodiscard]] constexpr std::uint32_t numberOf(Tag tag) {
    return static_cast<std::uint32_t>(tag) >> 1;
}

/// Removes and returns the tag at the start of `text`, if there is one.
[[nodiscard]] std::optional<Tag> takeTag(llvm::StringRef &text);

/// Calls `visit` with each tag and the text since the previous tag. Returns the text after the last tag.
llvm::StringRef forEachTag(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef, Tag)> visit);

[[nodiscard]] std::uint64_t hashOf(llvm::StringRef text);

} // namespace irscope::log
