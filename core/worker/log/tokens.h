/// The few tokens of LLVM IR that have been spelt the same way in every version.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

namespace irscope::log {

/// The string literal or bare name at the start of `text`.
[[nodiscard]] llvm::StringRef nameAt(llvm::StringRef text);

/// A name as it is, from the way it is printed.
[[nodiscard]] std::string unquoted(llvm::StringRef name);

/// Nothing unless the name is a number, as those of unnamed things are.
[[nodiscard]] std::optional<std::uint32_t> numberOf(llvm::StringRef name);

/// How LLVM 8 and earlier, and so DXC, start the label of a block without a name.
constexpr llvm::StringLiteral commentedLabel = "; <label>:";

/// If the line opens a block, gives the block's name as printed. The name is empty for an unreachable block
/// without a name, for which old versions print no label.
[[nodiscard]] std::optional<llvm::StringRef> labelIn(llvm::StringRef line);

/// The name, as printed, of the first global in a line.
[[nodiscard]] llvm::StringRef firstGlobalIn(llvm::StringRef line);

/// `!7` or `#7`: what one dump calls a metadata node or an attribute group. The next may call it otherwise.
enum class Tag : std::uint32_t {};

[[nodiscard]] constexpr bool isAttributes(Tag tag) {
    return (static_cast<std::uint32_t>(tag) & 1) != 0;
}

[[nodiscard]] constexpr std::uint32_t numberOf(Tag tag) {
    return static_cast<std::uint32_t>(tag) >> 1;
}

/// Takes a tag off the start of `text`, if there is one.
[[nodiscard]] std::optional<Tag> takeTag(llvm::StringRef &text);

/// Calls `visit` with each tag and the text since the one before. Gives the text after the last.
llvm::StringRef forEachTag(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef, Tag)> visit);

[[nodiscard]] std::uint64_t hashOf(llvm::StringRef text);

} // namespace irscope::log
