#include "analysis/diff/spelling.h"

#include "base/hash.h"
#include "base/one_of.h"
#include "model/trace.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <unordered_map>

namespace irscope {
namespace {

using Tokens = std::vector<std::string_view>;
using Kind = NeutralLine::Kind;

/// What a trace shows of its LLVM's version.
struct VersionHints {
    explicit VersionHints(const Trace &trace) {
        for (std::uint32_t id = 0; id < trace.templateCount(); ++id) {
            const LineTemplate &line = trace[TemplateId{id}];
            const std::string_view text = line.text;
            if (const std::size_t at = text.starts_with("!{!\"") ? text.find(" version ") : text.npos;
                at != text.npos && producer.empty()) {
                // rustc's major version is always 1.
                const std::size_t end = text.find('.', at);
                producer = text.substr(0, text.find("rustc") == text.npos ? end : text.find('.', end + 1));
                producer.remove_prefix(at);
            } else if (line.kind == LineKind::Header &&
                       (text.starts_with("define ") || text.starts_with("declare "))) {
                hasNoCapture |= text.find(" nocapture") != text.npos;
                hasCaptures |= text.find(" captures(") != text.npos;
                hasTypedPointers |= text.find("* ") != text.npos;
                hasOpaquePointers |= text.find("(ptr ") != text.npos;
            }
        }
    }

    [[nodiscard]] bool isOlderThan(const VersionHints &other) const {
        return (hasNoCapture && other.hasCaptures) ||
               (hasTypedPointers && !hasOpaquePointers && other.hasOpaquePointers);
    }

    std::string_view producer;
    bool hasNoCapture = false;
    bool hasCaptures = false;
    bool hasTypedPointers = false;
    bool hasOpaquePointers = false;
};

constexpr std::string_view localMark = "%0";
constexpr std::string_view globalMark = "@0";
constexpr std::string_view annotationMark = "!0";

std::string_view markOf(Placeholder::Kind kind) {
    return kind == Placeholder::Kind::Location     ? ""
           : kind == Placeholder::Kind::Annotation ? annotationMark
           : kind == Placeholder::Kind::Global     ? globalMark
                                                   : localMark;
}

bool isZeroIndex(std::string_view token) {
    return isOneOf(token, {",", "i32", "i64", "0", ")"});
}

bool isClosing(std::string_view token) {
    return isOneOf(token, {")", "]", "}", ">"});
}

/// Returns the index of the bracket that the last token closes.
std::size_t openingOf(const Tokens &tokens) {
    int depth = 0;
    for (std::size_t i = tokens.size(); i-- > 0;) {
        depth += isClosing(tokens[i]) ? 1 : isOneOf(tokens[i], {"(", "[", "{", "<"}) ? -1 : 0;
        if (depth == 0)
            return i;
    }
    return 0;
}

/// Removes and returns the `addrspace(N)` at the end, if there is one.
Tokens takeAddressSpace(Tokens &tokens) {
    constexpr std::ptrdiff_t length = 4;
    if (std::ssize(tokens) < length || tokens.end()[-length] != "addrspace")
        return {};
    Tokens space(tokens.end() - length, tokens.end());
    tokens.resize(tokens.size() - length);
    return space;
}

/// Replaces the type at the end by a pointer to it. After a typed pointer, an address space is that one's.
void makePointer(Tokens &tokens, bool followsStar) {
    const Tokens space = followsStar ? Tokens() : takeAddressSpace(tokens);
    for (bool isFunction = true; isFunction && !tokens.empty();) {
        (void)takeAddressSpace(tokens);
        isFunction = !tokens.empty() && tokens.back() == ")";
        tokens.resize(openingOf(tokens));
    }
    tokens.emplace_back("ptr");
    tokens.insert(tokens.end(), space.begin(), space.end());
}

/// Rewrites what the parenthesis at the end closes: a newer attribute, or a constant that only changed the
/// type of a pointer.
void closeParenthesis(Tokens &tokens) {
    const std::size_t open = openingOf(tokens);
    if (open == 0)
        return;
    const std::size_t start = open - (open > 1 && tokens[open - 1] == "inbounds" ? 2 : 1);
    const auto global = std::find(tokens.begin() + std::ptrdiff_t(open), tokens.end(), globalMark);
    if (isOneOf(tokens[start], {"captures", "initializes", "range", "nofpclass", "dead_on_return"})) {
        tokens.resize(start);
    } else if (global != tokens.end() && global[-1] == "ptr" &&
               (tokens[start] == "bitcast" ? tokens.size() == open + 6 && tokens.end()[-2] == "ptr"
                                           : tokens[start] == "getelementptr" &&
                                                 std::all_of(global + 1, tokens.end(), isZeroIndex))) {
        tokens.resize(start);
        tokens.push_back(globalMark);
    }
}

/// Rewrites a vector of equal elements at the end as a splat.
void closeVector(Tokens &tokens) {
    const std::size_t open = openingOf(tokens);
    const std::span elements = std::span(tokens).subspan(open + 1);
    constexpr std::size_t each = 3; // A type, a value and a comma.
    if (elements.size() < 2 * each || elements.size() % each != 0 || elements[each - 1] != "," ||
        !std::equal(elements.begin() + each, elements.end() - 1, elements.begin()))
        return;
    const Tokens splat = {"splat", "(", elements[0], elements[1], ")"};
    tokens.resize(open);
    tokens.insert(tokens.end(), splat.begin(), splat.end());
}

bool isNewFlag(std::string_view word, const Tokens &before) {
    if (word == "nuw" || word == "nsw")
        return !before.empty() && isOneOf(before.back(), {"trunc", "getelementptr", "inbounds"});
    return isOneOf(word, {"nocapture", "nneg", "disjoint", "samesign", "nusw", "writable", "dead_on_unwind"});
}

Tokens tokensOf(std::string_view text) {
    Tokens tokens;
    for (Lexer lexer(text); lexer.next();) {
        std::string_view token = lexer.lexeme();
        if (isOneOf(token, {" ", "\n"}) || lexer.first() == ';' || isNewFlag(token, tokens))
            continue;
        // The exponent of a number is part of it.
        if (!tokens.empty() && tokens.back().end() == token.begin() &&
            isDigit(tokens.back()[tokens.back().starts_with('-') && tokens.back().size() > 1]) &&
            (token == "+" || tokens.back().ends_with('+'))) {
            tokens.back() = {tokens.back().begin(), token.end()};
            continue;
        }
        if (!tokens.empty() && tokens.back() == "dead_on_return" && token != "(")
            tokens.pop_back();
        if (token == "*") {
            makePointer(tokens, text.substr(0, lexer.offset()).ends_with('*'));
        } else if (token == annotationMark) {
            if (!tokens.empty() && tokens.back().starts_with('!'))
                tokens.resize(tokens.size() - (tokens.size() > 1 && tokens.end()[-2] == "," ? 2 : 1));
        } else {
            tokens.push_back(token == "undef" ? "poison" : token);
            if (token == ")")
                closeParenthesis(tokens);
            else if (token == ">")
                closeVector(tokens);
        }
    }
    return tokens;
}

NeutralLine neutralOf(LineKind kind, std::string_view text, std::string_view callee) {
    if (kind == LineKind::Debug || kind == LineKind::Comment || kind == LineKind::Attributes ||
        callee.starts_with(kind == LineKind::Header ? "llvm." : "llvm.dbg.") || text.starts_with('!') ||
        text.starts_with("target datalayout"))
        return {Kind::Ignored};
    // Only the pointer counts, which the caller hashes.
    if (callee.starts_with("llvm.lifetime."))
        return {Kind::Code};
    const Tokens tokens = tokensOf(text);
    if (tokens.size() > 4 && std::ranges::count(tokens, localMark) == 2 &&
        (tokens[2] == "bitcast" ? tokens[3] == "ptr"
                                : tokens[2] == "getelementptr" &&
                                      std::all_of(std::find(tokens.begin() + 1, tokens.end(), localMark) + 1,
                                                  tokens.end(), isZeroIndex) &&
                                      std::ranges::count(tokens, globalMark) == 0))
        return {Kind::PointerCast};
    Hash hash = Hash().add(number(kind));
    for (const std::string_view token : tokens)
        hash.add(token);
    return {Kind::Code, hash.value()};
}

} // namespace

bool areOfDifferentVersions(const Trace &a, const Trace &b) {
    if (&a == &b)
        return false;
    const VersionHints first(a);
    const VersionHints second(b);
    return (!first.producer.empty() && !second.producer.empty() && first.producer != second.producer) ||
           first.isOlderThan(second) || second.isOlderThan(first);
}

NeutralLine neutralOf(const LineTemplate &line, std::string_view callee) {
    std::string text;
    std::size_t done = 0;
    for (const Placeholder &placeholder : line.placeholders) {
        text.append(line.text, done, placeholder.offset - done).append(markOf(placeholder.kind));
        done = placeholder.offset;
    }
    return neutralOf(line.kind, text.append(line.text, done), callee);
}

NeutralLine neutralOf(const Line &line) {
    std::string text;
    std::size_t done = 0;
    for (const Reference &reference : line.references) {
        text.append(line.text, done, reference.begin - done).append(markOf(reference.kind));
        done = reference.begin + reference.length;
    }
    return neutralOf(line.kind, text.append(line.text, done), firstGlobalIn(line.text));
}

std::string_view withoutFillByte(std::string_view text) {
    constexpr std::string_view fill = ", 0x90";
    return text.ends_with(fill) && text.find(".p2align") != text.npos
               ? text.substr(0, text.size() - fill.size())
               : text;
}

std::string neutralNameOf(std::string_view name) {
    if (!name.starts_with("llvm."))
        return std::string(name);
    std::string neutral;
    while (!name.empty()) {
        const std::string_view part = takeThrough(name, '.');
        const bool isPointer = part.size() > 1 && part[0] == 'p' && isDigit(part[1]);
        neutral.append(isPointer ? part.substr(0, part.find_first_not_of("0123456789", 1)) : part)
            .append(".");
    }
    return neutral;
}

void removeSpellings(Listing &listing) {
    std::unordered_map<std::uint32_t, std::pair<Reference, std::string>> operands;
    std::vector<Line> kept;
    std::vector<std::size_t> keptBefore{0};
    for (Line &line : listing.lines) {
        const Kind kind = line.language == Language::Llvm ? neutralOf(line).kind : Kind::Code;
        const auto operand = std::ranges::find(line.references, Placeholder::Kind::Local, &Reference::kind);
        if (kind == Kind::PointerCast && operand != line.references.end())
            operands[number(line.value)] = {*operand, std::string(line.textOf(*operand))};
        else if (kind != Kind::Ignored)
            kept.push_back(std::move(line));
        keptBefore.push_back(kept.size());
    }
    for (Line &line : kept)
        for (std::size_t i = 0; i < line.references.size(); ++i)
            // Casts in unreachable code can form a cycle.
            for (std::size_t left = operands.size();
                 left > 0 && line.references[i].kind == Placeholder::Kind::Local; --left) {
                const Reference use = line.references[i];
                const auto cast = operands.find(use.id);
                if (cast == operands.end())
                    break;
                line.edit(std::array{LineEdit{use.begin, use.begin + use.length, cast->second.second}});
                line.references[i].id = cast->second.first.id;
            }
    listing.lines = std::move(kept);
    for (ListedBlock &block : listing.blocks) {
        block.begin = keptBefore.at(block.begin);
        block.end = keptBefore.at(block.end);
    }
}

} // namespace irscope
