/// Finds the comment, the registers and the end of the operands in a line, and the IR block behind a machine
/// block.
#pragma once

#include "model/listing.h"

namespace irscope {

/// Returns true if a comment starts at that offset, which must be the start of a token.
[[nodiscard]] bool startsComment(const Line &line, std::size_t at);

/// Returns the offset at which an instruction's metadata, memory operands or comment start.
[[nodiscard]] std::size_t endOfOperands(const Line &line);

struct RegisterOperand {
    std::uint32_t begin = 0;
    std::string_view name; ///< With its sigil, and without a subregister.
    ValueId id{};          ///< None for a physical register.
    std::string_view registerClass;
    bool reads = false;
    bool writes = false;
};

/// Returns the registers in a line of machine IR, or in its template.
[[nodiscard]] std::vector<RegisterOperand> registersIn(std::string_view text);
/// Returns the virtual register that is at an offset of a line, or None.
[[nodiscard]] ValueId registerAt(const Line &line, std::size_t offset);
/// Returns a name such as "%5".
[[nodiscard]] std::string nameOfRegister(ValueId id);

/// Returns the name of the IR block that a machine block was made from, if its label has one; else empty.
[[nodiscard]] std::string sourceBlockOf(const Listing &listing, const ListedBlock &block);

} // namespace irscope
