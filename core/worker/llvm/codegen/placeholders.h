/// Turns a printed line of machine code into a shape, by cutting out the names that can change.
#pragma once

#include "worker/common/tables.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace irscope {

/// A stretch of text that names something.
struct NameReference {
    std::size_t length = 0; ///< 0 if there is none.
    Placeholder::Kind kind = Placeholder::Kind::Local;
    std::uint32_t id = 0;
};

/// The name at the start of the text, with its sigil if it has one.
[[nodiscard]] llvm::StringRef leadingName(llvm::StringRef text);

/// The line, still without an id. `find` is given the rest of the text from the start of each word that is
/// not in quotes.
[[nodiscard]] Instruction lineWithPlaceholders(LineKind kind, llvm::StringRef text, Tables &tables,
                                               llvm::function_ref<NameReference(llvm::StringRef)> find);

} // namespace irscope
