/// Turns a printed line of machine code into a line template, with placeholders for names that can change.
#pragma once

#include "worker/writer/tables.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace irscope {

/// A name in the text, and the block, global or metadata node that it refers to.
struct NameReference {
    std::size_t length = 0; ///< The length of the name; 0 if there is no name.
    Placeholder::Kind kind = Placeholder::Kind::Local;
    std::uint32_t id = 0;
};

/// Returns the name at the start of the text, with its sigil (%, @ or !) if it has one.
[[nodiscard]] llvm::StringRef leadingName(llvm::StringRef text);

/// Returns the line, still without an id. `find` recognises names: it is called with the rest of the text at
/// the start of each word outside quotes.
[[nodiscard]] Instruction lineWithPlaceholders(LineKind kind, llvm::StringRef text, Tables &tables,
                                               llvm::function_ref<NameReference(llvm::StringRef)> find);

} // namespace irscope
