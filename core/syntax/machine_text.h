/// Lexing of machine IR and assembly lines: their language, tokens, operands and originating IR block.
#pragma once

#include "syntax/tokens.h"

#include <optional>

namespace irscope {

/// Returns Machine or Assembly if the line looks like that, judging by the text, since a line does not know
/// its listing. An LLVM IR label is reported as assembly, which has the same tokens.
[[nodiscard]] std::optional<Language> machineLanguageOf(const Line &line);

[[nodiscard]] std::vector<Token> tokenizeMachineCode(const Line &line, Language language);

/// Returns the offset at which an instruction's memory operands, source location and comment start.
[[nodiscard]] std::size_t endOfOperands(const Line &line, Language language);

/// Returns the name of the IR block that a machine block was made from, if its label has one; else empty.
[[nodiscard]] std::string sourceBlockOf(const Listing &listing, const ListedBlock &block);

} // namespace irscope
