/// Prints a diff as an HTML table: side by side, or in one column if there is only one side to show.
#pragma once

#include "render/html/report.h"
#include "syntax/tokens.h"

#include <QString>

#include <array>

namespace irscope {

struct ShortTag {
    Token::Kind kind;
    const char *name;
};

/// The elements that stand for kinds of tokens in a table. The other kinds have classes.
inline constexpr std::array<ShortTag, 4> shortTags = {{{Token::Kind::Opcode, "b"},
                                                       {Token::Kind::Type, "u"},
                                                       {Token::Kind::Number, "a"},
                                                       {Token::Kind::Keyword, "i"}}};

[[nodiscard]] QString escaped(std::string_view text);

/// Folds lines far from any change or highlight. Stops early once the HTML is longer than `maxLength`.
[[nodiscard]] QString diffTable(const Comparison &comparison, ReportSection::Highlight highlight,
                                const QString &before, const QString &after, qsizetype maxLength);

} // namespace irscope
