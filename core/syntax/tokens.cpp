#include "syntax/tokens.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "syntax/machine_text.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace irscope {
namespace {

using Kind = Token::Kind;

bool isWordCharacter(unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '.' || c == '-' || c == '+' || c == '$' || c >= 0x80;
}

bool isType(std::string_view word) {
    static constexpr std::array<std::string_view, 13> types = {
        "ptr",      "void",   "float", "double", "half",     "label",    "token",
        "metadata", "bfloat", "fp128", "x",      "x86_fp80", "ppc_fp128"};
    const bool isInteger =
        word.size() > 1 && word[0] == 'i' && word.find_first_not_of("0123456789", 1) == word.npos;
    return isInteger || std::ranges::find(types, word) != types.end();
}

Kind kindOfWord(std::string_view word) {
    if (isType(word))
        return Kind::Type;
    const bool isNumber = std::isdigit(static_cast<unsigned char>(word[word.size() > 1 && word[0] == '-']));
    const bool isConstant = word == "true" || word == "false" || word == "null" || word == "undef" ||
                            word == "poison" || word == "zeroinitializer";
    return isNumber || isConstant ? Kind::Number : Kind::Keyword;
}

/// Returns the offset just past the quote that closes the quote at `open`.
std::size_t endOfString(std::string_view text, std::size_t open) {
    std::size_t at = open + 1;
    while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

/// A SPIR-V type is a global like any other, so it is recognized by position: "%result = OpName %type".
bool isResultType(const Line &line, const std::vector<Token> &earlier) {
    return earlier.size() == 3 && earlier[0].reference == 0 &&
           line.text.compare(earlier[2].begin, 2, "Op") == 0;
}

/// Returns the token at the start of `text`, which must contain no reference.
Token scan(std::string_view text) {
    const bool hasSigil =
        text[0] == '%' || text[0] == '!' || text[0] == '#' || text[0] == '$' || text[0] == '@';
    std::size_t end = hasSigil;
    if (end < text.size() && text[end] == '"')
        end = endOfString(text, end);
    else
        end = std::find_if_not(text.begin() + end, text.end(), isWordCharacter) - text.begin();
    if (end == 0)
        return {0, 1};
    const Kind kind = text[0] == '"'   ? Kind::String
                      : text[0] == '%' ? Kind::Type // Values are references, so this is a type.
                      : text[0] == '!' || text[0] == '#' ? Kind::Metadata
                      : hasSigil                         ? Kind::Global
                                                         : kindOfWord(text.substr(0, end));
    return {0, static_cast<std::uint32_t>(end), kind};
}

bool isNumbered(std::string_view name) {
    name.remove_prefix(name.starts_with("%bb.") ? 4 : name.starts_with("bb.") ? 3 : 0);
    return name.find_first_not_of("%@!#0123456789") == name.npos;
}

std::vector<std::uint64_t> tokenHashes(const Line &line, const Line &other) {
    std::vector<std::uint64_t> hashes;
    for (const Token &token : tokenize(line)) {
        const std::string_view text = std::string_view(line.text).substr(token.begin, token.length);
        // Numbers shift, so compare their ids. Compare a name as text, even if it now means a new value.
        const bool numbered = token.reference >= 0 && isNumbered(text);
        const bool isOwn =
            numbered && line.references[token.reference].refersTo(line.value) && line.value != other.value;
        hashes.push_back(isOwn      ? 0
                         : numbered ? line.references[token.reference].id
                                    : Hash().add(text).value());
    }
    return hashes;
}

} // namespace

std::vector<Token> tokenize(const Line &line) {
    if (const std::optional<Language> language = machineLanguageOf(line))
        return tokenizeMachineCode(line, *language);
    std::vector<Token> tokens;
    bool inComment = false;
    bool wantsOpcode = line.kind == LineKind::Instruction || line.kind == LineKind::Header;
    std::size_t next = 0;
    for (std::uint32_t at = 0; at < line.text.size();) {
        const Reference *reference = next < line.references.size() ? &line.references[next] : nullptr;
        Token token;
        if (reference && reference->begin == at) {
            const bool isGlobal = reference->kind == Placeholder::Kind::Global || line.text[at] == '@';
            token = {0, reference->length,
                     reference->kind == Placeholder::Kind::Annotation ? Kind::Metadata
                     : isResultType(line, tokens)                     ? Kind::Type
                     : isGlobal                                       ? Kind::Global
                                                                      : Kind::Local,
                     static_cast<int>(next++)};
        } else if (std::isspace(static_cast<unsigned char>(line.text[at]))) {
            ++at;
            continue;
        } else {
            token = scan(
                std::string_view(line.text).substr(at, reference ? reference->begin - at : line.text.npos));
            inComment |= line.text[at] == ';';
        }
        token.begin = at;
        at += token.length;
        if (inComment) {
            token.kind = Kind::Comment;
        } else if (wantsOpcode && token.kind == Kind::Keyword) {
            token.kind = Kind::Opcode;
            wantsOpcode = std::string_view(line.text).substr(token.begin, token.length).ends_with("tail");
        }
        tokens.push_back(token);
    }
    return tokens;
}

std::vector<bool> changedTokens(const Line &line, const Line &other, bool isAfter) {
    // Between two languages all tokens differ, so marking them would not help.
    if (machineLanguageOf(line) != machineLanguageOf(other))
        return std::vector<bool>(tokenize(line).size());
    const std::vector<std::uint64_t> own = tokenHashes(line, other);
    const std::vector<std::uint64_t> theirs = tokenHashes(other, line);
    std::vector<bool> changed(own.size(), true);
    for (const auto &[before, after] :
         isAfter ? commonSubsequence(theirs, own) : commonSubsequence(own, theirs))
        changed[isAfter ? after : before] = false;
    return changed;
}

} // namespace irscope
