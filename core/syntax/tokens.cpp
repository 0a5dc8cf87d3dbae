#include "syntax/tokens.h"

#include "base/hash.h"
#include "base/one_of.h"
#include "base/subsequence.h"
#include "syntax/lexer.h"
#include "syntax/machine_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace irscope {
namespace {

using Kind = Token::Kind;

bool isInWord(char c) {
    return isInName(c) || c == '+' || static_cast<unsigned char>(c) >= 0x80;
}

bool hasCapital(std::string_view word) {
    return std::ranges::any_of(word, [](unsigned char c) { return std::isupper(c) != 0; });
}

bool isType(std::string_view word) {
    static constexpr std::array<std::string_view, 13> types = {
        "ptr",      "void",   "float", "double", "half",     "label",    "token",
        "metadata", "bfloat", "fp128", "x",      "x86_fp80", "ppc_fp128"};
    const bool isInteger = word.size() > 1 && word[0] == 'i' && isAllDigits(word.substr(1));
    return isInteger || std::ranges::find(types, word) != types.end();
}

/// A shape such as `4x?xf32` counts as a type too.
bool isMlirType(std::string_view word) {
    const std::string_view width = withoutLeading(word, "bfisu");
    return word[0] == '!' || isOneOf(word, {"index", "memref", "tensor", "vector", "complex", "tuple"}) ||
           (width.size() < word.size() && !width.empty() && isAllDigits(width)) ||
           ((isDigit(word[0]) || word[0] == 'x') && word.find('x') != word.npos && !word.starts_with("0x"));
}

Kind kindInIr(std::string_view word) {
    if (word[0] == '%' || isType(word)) // Values are references, so this name is a type.
        return Kind::Type;
    if (word[0] == '!' || word[0] == '#')
        return Kind::Metadata;
    if (word[0] == '@' || word[0] == '$')
        return Kind::Global;
    const bool isConstant = isOneOf(word, {"true", "false", "null", "undef", "poison", "zeroinitializer"});
    if (isConstant || isDigit(word[word.size() > 1 && word[0] == '-']))
        return Kind::Number;
    return isInWord(word[0]) ? Kind::Keyword : Kind::Plain;
}

/// Returns the length of the token at the start of `text`, which must contain no reference.
std::size_t lengthOf(std::string_view text, Language language) {
    std::size_t end =
        std::string_view(isMachineCode(language) ? "%$@!#&-" : "%$@!#^").find(text[0]) != text.npos;
    if (text.substr(end).starts_with('"')) {
        if (language == Language::Llvm)
            return end + nameAt(text.substr(end)).size();
        for (++end; end < text.size() && text[end] != '"';)
            end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    // Machine code has sums of symbols, and assembly has differences too. In "$-8", the minus is a sign.
    const auto isOperator = [&](char c) {
        return isMachineCode(language) &&
               (c == '+' || c == '$' || (c == '-' && language == Language::Assembly && end != 1));
    };
    while (end < text.size() && isInWord(text[end]) && !isOperator(text[end]))
        ++end;
    return std::max<std::size_t>(end, 1);
}

/// Classifies the words of one line, which it must be given in order.
class Classifier {
public:
    explicit Classifier(const Line &line)
        : language_(line.language),
          wantsOpcode_(line.kind == LineKind::Instruction ||
                       line.kind == (isMachineCode(language_) ? LineKind::Debug : LineKind::Header)) {}

    /// `before` is the character right before the word.
    Kind kindOf(std::string_view word, char before) {
        const bool isFirst = std::exchange(isFirst_, false);
        if (language_ == Language::Mlir)
            return inMlir(word);
        if (word[0] == '"')
            return Kind::String;
        if (!isMachineCode(language_))
            return inIr(word);
        const std::string_view core = withoutLeading(word, language_ == Language::Machine ? "-" : "-$#");
        if (!core.empty() && isDigit(core[0]))
            return Kind::Number;
        if (word.size() == 1 && !isLetter(word[0]))
            return Kind::Plain;
        return language_ == Language::Machine ? inMachineIr(word, before) : inAssembly(word, isFirst);
    }

private:
    Kind inIr(std::string_view word) {
        const Kind kind = kindInIr(word);
        if (!wantsOpcode_ || kind != Kind::Keyword)
            return kind;
        wantsOpcode_ = word.ends_with("tail");
        return Kind::Opcode;
    }

    /// The generic form has the operation's name in quotes.
    Kind inMlir(std::string_view word) {
        if ((word[0] == '"' || isLetter(word[0])) && std::exchange(wantsOpcode_, false))
            return Kind::Opcode;
        if (word[0] == '"' || word[0] == '^' || word == "-")
            return word[0] == '"' ? Kind::String : word[0] == '^' ? Kind::Local : Kind::Plain;
        return isMlirType(word) ? Kind::Type : kindInIr(word);
    }

    /// Virtual registers are classified as locals, and physical registers as globals.
    Kind inMachineIr(std::string_view word, char before) {
        if (word[0] == '%')
            return Kind::Local;
        if (word[0] == '$' || word[0] == '@' || word[0] == '&')
            return Kind::Global;
        if (word[0] == '!' || word[0] == '#')
            return Kind::Metadata;
        if (before == ':')
            return Kind::Type;
        return hasCapital(word) && std::exchange(wantsOpcode_, false) ? Kind::Opcode : Kind::Keyword;
    }

    /// Most assemblers give registers no sigil, so short words are taken to be registers.
    Kind inAssembly(std::string_view word, bool isFirst) {
        constexpr std::size_t longestRegister = 4;
        if (std::exchange(wantsOpcode_, false))
            return Kind::Opcode;
        if (isFirst)
            return word[0] == '.' ? Kind::Keyword : Kind::Global;
        if (word[0] == '@')
            return Kind::Keyword;
        const bool isRegister =
            word[0] == '%' || word[0] == '$' || word.substr(0, word.find('.', 1)).size() <= longestRegister;
        return isRegister ? Kind::Local : Kind::Global;
    }

    Language language_;
    bool wantsOpcode_;
    bool isFirst_ = true;
};

/// `index` is the token's position in the line.
Kind kindOf(const Reference &reference, const Line &line, std::size_t index) {
    if (reference.kind == Placeholder::Kind::Annotation)
        return line.language == Language::Mlir && line.text[reference.begin] == '!' ? Kind::Type
                                                                                    : Kind::Metadata;
    // A SPIR-V type is a global like any other, so it is recognized by position: "%result = OpName %type".
    if (line.language == Language::Spirv && index == 3 && line.text[line.text.find_first_not_of(' ')] == '%')
        return Kind::Type;
    return reference.kind == Placeholder::Kind::Global || line.text[reference.begin] == '@' ? Kind::Global
                                                                                            : Kind::Local;
}

bool isNumbered(std::string_view name) {
    name.remove_prefix(name.starts_with("%bb.") ? 4 : name.starts_with("bb.") ? 3 : 0);
    name.remove_suffix(name.ends_with(".old") ? 4 : 0); // The readable form's mark on a value that is gone.
    return name.find_first_not_of("%@!#0123456789") == name.npos;
}

std::vector<std::uint64_t> tokenHashes(const Line &line, const Line &other) {
    std::vector<std::uint64_t> hashes;
    for (const Token &token : tokenize(line)) {
        const std::string_view text = line.textOf(token);
        // Numbers shift, so compare their ids. Compare a name as text, even if it now means a new value.
        const bool numbered = token.reference >= 0 && (line.language == Language::Mlir || isNumbered(text));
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
    const std::string_view text = line.text;
    std::vector<Token> tokens;
    Classifier classifier(line);
    bool inComment = false;
    std::size_t next = 0;
    auto shortName = line.shortNames.begin();
    for (std::uint32_t at = 0; at < text.size();) {
        const Reference *reference = next < line.references.size() ? &line.references[next] : nullptr;
        while (shortName != line.shortNames.end() && shortName->begin < at)
            ++shortName;
        const std::size_t nextName = shortName == line.shortNames.end() ? text.size() : shortName->begin;
        Token token{at};
        if (reference && reference->begin == at) {
            token.length = reference->length;
            token.reference = static_cast<int>(next++);
            // Some labels are printed as comments.
            token.kind = inComment && reference->kind != Placeholder::Kind::Result
                             ? Kind::Comment
                             : kindOf(*reference, line, tokens.size());
        } else if (at == nextName) {
            token.length = shortName->length;
            token.kind = inComment ? Kind::Comment : classifier.kindOf(shortName->exact, ' ');
        } else if (std::isspace(static_cast<unsigned char>(text[at]))) {
            ++at;
            continue;
        } else {
            inComment = inComment || startsComment(line, at);
            const std::size_t end =
                std::min<std::size_t>(reference ? reference->begin : text.size(), nextName);
            token.length = lengthOf(text.substr(at, end - at), line.language);
            token.kind = inComment ? Kind::Comment
                                   : classifier.kindOf(line.textOf(token), at == 0 ? ' ' : text[at - 1]);
        }
        at += token.length;
        tokens.push_back(token);
    }
    return tokens;
}

std::vector<bool> changedTokens(const Line &line, const Line &other, bool isAfter) {
    // Between two languages all tokens differ, so marking them would not help.
    if (line.language != other.language)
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
