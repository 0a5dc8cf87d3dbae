/// Matches the lines of two listings that share no ids, by their text and def-use structure.
#pragma once

#include "model/listing.h"

namespace irscope {

/// Returns, for each line of `after`, the index of its match in `before`, or -1. Each line's `content` must
/// be a hash of its text without its locals. Structure and position decide first and names only afterwards,
/// so two listings that differ only in names match line for line.
[[nodiscard]] std::vector<int> matchByStructure(const Listing &before, const Listing &after);

/// Returns true for an LLVM label. Its `; preds` comment is redundant, and its order changes on reparsing.
[[nodiscard]] inline bool listsPredecessors(const Line &line) {
    return line.kind == LineKind::Label && line.language == Language::Llvm;
}

} // namespace irscope
