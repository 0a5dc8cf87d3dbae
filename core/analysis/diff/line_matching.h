/// Finds which lines of two listings are the same line, where no ids say so.
#pragma once

#include "model/listing.h"

namespace irscope {

/// For each line after, its match before, or -1. Each line's `content` must be a hash of what it says apart
/// from its locals. What lines compute and where they stand come first, and names only settle what is left,
/// so two listings that differ in nothing but names match line for line.
[[nodiscard]] std::vector<int> matchByStructure(const Listing &before, const Listing &after);

/// LLVM's comment on a label repeats what the branches say, in an order that reading a file does not keep.
[[nodiscard]] inline bool listsPredecessors(const Line &line, Language language) {
    return line.kind == LineKind::Label && language == Language::Llvm;
}

} // namespace irscope
