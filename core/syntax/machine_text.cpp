#include "syntax/machine_text.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace irscope {
namespace {

using Kind = Token::Kind;
constexpr std::size_t npos = std::string_view::npos;

bool isDigit(unsigned char c) {
    return std::isdigit(c) != 0;
}

bool hasCapital(std::string_view word) {
    return std::ranges::any_of(word, [](unsigned char c) { return std::isupper(c) != 0; });
}

/// In LLVM IR no word before the first operand has a capital, and in SPIR-V the first starts with "Op".
bool hasMachineOpcode(std::string_view text) {
    if (const std::size_t equals = text.find(" = "); equals < text.find('"'))
        text.remove_prefix(equals + 3);
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
        const std::string_view word = text.substr(0, text.find(' '));
        if (word.empty() || !std::isalpha(static_cast<unsigned char>(word[0])) ||
            word.find_first_of("(\",") != npos)
            return false;
        if (hasCapital(word))
            return !word.starts_with("Op");
        text.remove_prefix(word.size());
    }
}

/// Comment markers differ by target. A marker that can also start an operand must have spaces around it.
bool startsComment(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == ';' || rest.starts_with("//"))
        return true;
    if ((rest[0] != '#' && rest[0] != '@' && rest[0] != '!') || (at > 0 && text[at - 1] != ' '))
        return false;
    return rest.size() == 1 || rest[1] == ' ' || rest[1] == '#' || text.find_first_not_of(' ') == at;
}

/// Returns the length of the token at the start of the text.
std::size_t lengthOf(std::string_view text, Language language) {
    std::size_t end = std::string_view("%$@!&#-").find(text[0]) != npos;
    if (end < text.size() && text[end] == '"') {
        for (++end; end < text.size() && text[end] != '"';)
            end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    const auto isInWord = [&](unsigned char c) {
        return std::isalnum(c) || c == '_' || c == '.' || c >= 0x80 ||
               (c == '-' && (language == Language::Machine || end == 1));
    };
    while (end < text.size() && isInWord(text[end]))
        ++end;
    return std::max<std::size_t>(end, 1);
}

class Classifier {
public:
    Classifier(const Line &line, Language language)
        : language_(language),
          wantsOpcode_(line.kind == LineKind::Instruction || line.kind == LineKind::Debug) {}

    /// `before` is the character right before the word.
    Kind kindOf(std::string_view word, char before) {
        const bool isFirst = std::exchange(isFirst_, false);
        const std::size_t core = word.find_first_not_of(language_ == Language::Machine ? "-" : "-$#");
        if (core != npos && isDigit(word[core]))
            return Kind::Number;
        if (word[0] == '"')
            return Kind::String;
        if (word.size() == 1 && !std::isalpha(static_cast<unsigned char>(word[0])))
            return Kind::Plain;
        return language_ == Language::Machine ? inMachineIr(word, before) : inAssembly(word, isFirst);
    }

private:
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

} // namespace

std::optional<Language> machineLanguageOf(const Line &line) {
    const std::string_view text = line.text;
    if (text.starts_with("        ") || text.starts_with('\t'))
        return Language::Assembly;
    const auto when = [](bool holds, Language language) {
        return holds ? std::optional(language) : std::nullopt;
    };
    switch (line.kind) {
    case LineKind::Instruction:
    case LineKind::Debug:
        return when(hasMachineOpcode(text), Language::Machine);
    case LineKind::Label:
        return when(!text.starts_with('%'), text.starts_with("bb.") ? Language::Machine : Language::Assembly);
    case LineKind::Comment:
        return when(!text.starts_with(';'), text.starts_with('.') ? Language::Assembly : Language::Machine);
    case LineKind::Header:
        if (text.starts_with("# "))
            return Language::Machine;
        return when(text.substr(0, text.find(' ')).ends_with(':'), Language::Assembly);
    default:
        return std::nullopt;
    }
}

std::vector<Token> tokenizeMachineCode(const Line &line, Language language) {
    const std::string_view text = line.text;
    std::vector<Token> tokens;
    Classifier classifier(line, language);
    bool inComment = false;
    std::size_t next = 0;
    for (std::uint32_t at = 0; at < text.size();) {
        const Reference *reference = next < line.references.size() ? &line.references[next] : nullptr;
        Token token{at};
        if (reference && reference->begin == at) {
            token.length = reference->length;
            token.reference = static_cast<int>(next++);
            token.kind = inComment && reference->kind != Placeholder::Kind::Result ? Kind::Comment
                         : reference->kind == Placeholder::Kind::Annotation        ? Kind::Metadata
                         : reference->kind == Placeholder::Kind::Global            ? Kind::Global
                                                                                   : Kind::Local;
        } else if (std::isspace(static_cast<unsigned char>(text[at]))) {
            ++at;
            continue;
        } else {
            inComment = inComment || startsComment(text, at);
            token.length = lengthOf(text.substr(at, reference ? reference->begin - at : npos), language);
            token.kind = inComment
                             ? Kind::Comment
                             : classifier.kindOf(text.substr(at, token.length), at == 0 ? ' ' : text[at - 1]);
        }
        at += token.length;
        tokens.push_back(token);
    }
    return tokens;
}

std::size_t endOfOperands(const Line &line, Language language) {
    const std::string_view text = line.text;
    std::size_t end = text.size();
    if (language == Language::Machine)
        end = std::min({end, text.find(" :: "), text.find(" debug-location "), text.find("; ")});
    else
        for (std::size_t at = text.find_first_not_of(' '); at < end; ++at)
            if (startsComment(text, at))
                end = at;
    return text.substr(0, end).find_last_not_of(", ") + 1;
}

std::string sourceBlockOf(const Listing &listing, const ListedBlock &block) {
    if ((listing.language != Language::Machine && listing.language != Language::Assembly) || block.begin == 0)
        return {};
    const Line &label = listing.lines[block.begin - 1];
    if (label.kind != LineKind::Label || label.references.empty())
        return {};
    const std::string rest = label.text.substr(label.references[0].begin + label.references[0].length);
    if (listing.language == Language::Machine)
        return rest.starts_with('.') ? rest.substr(1, std::min(rest.find(" ("), rest.rfind(':')) - 1) : "";
    const std::size_t sigil = rest.find(" %");
    return sigil == npos ? "" : rest.substr(sigil + 2);
}

} // namespace irscope
