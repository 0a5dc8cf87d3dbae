/// What can be read off a line of machine IR or assembly: its tokens, its gist, and the IR block behind it.
#pragma once

#include "syntax/tokens.h"

#include <optional>

namespace irscope {

/// Machine or Assembly if the line looks like that. It goes by the text, since a line does not know its
/// listing. A label of LLVM IR passes for one of assembly, which has the same tokens.
[[nodiscard]] std::optional<Language> machineLanguageOf(const Line &line);

[[nodiscard]] std::vector<Token> tokenizeMachineCode(const Line &line, Language language);

/// Where an instruction's memory operands, source location and comment start.
[[nodiscard]] std::size_t endOfOperands(const Line &line, Language language);

/// The name that the block's label gives for the IR block that it was made from; empty if there is none.
[[nodiscard]] std::string sourceBlockOf(const Listing &listing, const ListedBlock &block);

} // namespace irscope
