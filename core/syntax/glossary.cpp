#include "syntax/glossary.h"

#include "base/text.h"
#include "syntax/glossary_terms.h"

#include <algorithm>

namespace irscope {
namespace {

std::string_view lookUp(std::span<const GlossaryTerm> terms, std::string_view word) {
    for (const GlossaryTerm &term : terms)
        for (std::string_view words = term.words; !words.empty();)
            if (takeThrough(words, ' ') == word)
                return term.sentence;
    return {};
}

/// The name of an intrinsic ends with the types of its overload, so this tries ever shorter names.
std::string_view explainIntrinsic(std::string_view name) {
    for (; name.starts_with("@llvm."); name = name.substr(0, name.rfind('.')))
        if (const std::string_view sentence = lookUp(llvmTerms(), name); !sentence.empty())
            return sentence;
    return {};
}

} // namespace

std::string_view explainToken(const Line &line, std::span<const Token> tokens, std::size_t index) {
    const Token &token = tokens[index];
    const std::string_view word = line.textOf(token);
    if (line.language == Language::Spirv)
        return token.kind == Token::Kind::Comment ? "" : lookUp(spirvTerms(), word);
    const bool listsAttributes = line.text.starts_with("; Function Attrs:");
    if (line.language == Language::Assembly || line.language == Language::Mlir ||
        (token.kind == Token::Kind::Comment && !listsAttributes))
        return {};
    if (line.language == Language::Machine)
        return lookUp(llvmTerms(), std::string("mir/").append(word));
    if (word.starts_with("@llvm."))
        return explainIntrinsic(word);
    if (token.reference >= 0) // A block may be called "unreachable".
        return {};
    const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
    if (opcode != tokens.end() && opcode->begin < token.begin)
        if (const std::string_view sentence =
                lookUp(llvmTerms(), std::string(line.textOf(*opcode)).append("/").append(word));
            !sentence.empty())
            return sentence;
    return lookUp(llvmTerms(), word);
}

} // namespace irscope
