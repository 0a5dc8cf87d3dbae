/// Finds the comment and the end of the operands in a line, and the IR block behind a machine block.
#pragma once

#include "model/listing.h"

namespace irscope {

/// Returns true if a comment starts at that offset, which must be the start of a token.
[[nodiscard]] bool startsComment(const Line &line, std::size_t at);

/// Returns the offset at which an instruction's metadata, memory operands or comment start.
[[nodiscard]] std::size_t endOfOperands(const Line &line);

/// Returns the name of the IR block that a machine block was made from, if its label has one; else empty.
[[nodiscard]] std::string sourceBlockOf(const Listing &listing, const ListedBlock &block);

} // namespace irscope
