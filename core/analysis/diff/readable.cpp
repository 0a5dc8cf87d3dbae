#include "analysis/diff/readable.h"

#include "demangle/readable_names.h"
#include "syntax/glossary.h"
#include "syntax/lexer.h"
#include "syntax/machine_text.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

using Match = NameShortener::Match;

/// Returns the number by which a reference is printed, or an empty view if it has a name. MLIR's printer
/// makes up all names and aliases, so they count as numbers.
std::string_view numberOf(const Line &line, const Reference &reference) {
    if (line.language == Language::Mlir)
        return line.textOf(reference);
    const std::string_view name = withoutLeading(line.textOf(reference), "%@");
    return reference.kind != Placeholder::Kind::Annotation && !isMachineCode(line.language) &&
                   isAllDigits(name)
               ? name
               : "";
}

/// Values and annotations are counted apart.
std::uint64_t keyOf(const Reference &reference) {
    return std::uint64_t{reference.kind == Placeholder::Kind::Annotation} << 32 | reference.id;
}

/// The labels for the unnamed values of the earlier side of a comparison.
class Labels {
public:
    explicit Labels(const Comparison &comparison) {
        for (const Line &line : comparison.after.lines)
            for (const Reference &reference : line.references)
                if (const std::string_view text = numberOf(line, reference); !text.empty())
                    add(keyOf(reference), line.text[reference.begin] == '@', text);
        for (const ListedBlock &block : comparison.after.blocks)
            if ((comparison.after.language == Language::Llvm && isAllDigits(block.name)) ||
                block.name.starts_with('^'))
                add(number(block.id), false, block.name);
        // A value that was recreated has a new id, but the lines with it count as unchanged.
        for (const Comparison::Entry &entry : comparison.entries) {
            if (entry.before < 0 || entry.after < 0)
                continue;
            const Line &was = comparison.before.lines[entry.before];
            const Line &is = comparison.after.lines[entry.after];
            if (!entry.textChanged && was.references.size() == is.references.size()) {
                for (std::size_t i = 0; i < was.references.size(); ++i)
                    if (const std::string_view text = numberOf(is, is.references[i]); !text.empty())
                        numbers_.try_emplace(keyOf(was.references[i]), text);
            } else if (const auto same = numbers_.find(number(is.value)); same != numbers_.end()) {
                numbers_.try_emplace(number(was.value), same->second);
            }
        }
    }

    /// A value that is gone keeps its old number, with a suffix if another value has that number now.
    [[nodiscard]] std::string of(std::uint64_t id, bool isGlobal, std::string_view old) const {
        if (const auto found = numbers_.find(id); found != numbers_.end())
            return std::string(found->second);
        return std::string(old) + (used_[isGlobal].contains(old) ? ".old" : "");
    }

private:
    void add(std::uint64_t id, bool isGlobal, std::string_view text) {
        if (numbers_.try_emplace(id, text).second)
            used_[isGlobal].insert(text);
    }

    std::unordered_map<std::uint64_t, std::string_view> numbers_;
    std::array<std::unordered_set<std::string_view>, 2> used_; ///< By locals, and by globals.
};

void useSameLabels(Comparison &comparison) {
    if (comparison.before.language != comparison.after.language)
        return;
    const Labels labels(comparison);
    std::vector<LineEdit> edits;
    for (Line &line : comparison.before.lines) {
        edits.clear();
        for (const Reference &reference : line.references) {
            const std::string_view old = numberOf(line, reference);
            if (old.empty())
                continue;
            const std::string label = labels.of(keyOf(reference), line.text[reference.begin] == '@', old);
            if (label != old)
                edits.push_back({reference.begin, reference.begin + reference.length,
                                 line.text.substr(reference.begin, reference.length - old.size()) + label,
                                 true});
        }
        line.edit(edits);
    }
    for (ListedBlock &block : comparison.before.blocks)
        if (!isMachineCode(comparison.before.language) &&
            (isAllDigits(block.name) || block.name.starts_with('^')))
            block.name = labels.of(number(block.id), false, block.name);
}

/// Shortens the names in listings that are shown together.
class ListingNames {
public:
    void add(Listing &listing) {
        addText(listing.name);
        for (ListedBlock &block : listing.blocks)
            addText(block.name);
        for (Line &line : listing.lines) {
            for (const Reference &reference : line.references)
                if (line.textOf(reference).starts_with('@'))
                    shortener_.reserve(line.textOf(reference).substr(1));
            if (line.kind == LineKind::Instruction && isMachineCode(line.language))
                reserveOperands(line);
            if (std::vector<Match> matches = matchesIn(line); !matches.empty())
                lines_.emplace_back(&line, std::move(matches));
        }
    }

    void shorten() {
        shortener_.distinguish();
        for (const auto &[text, matches] : texts_)
            for (const auto &match : std::views::reverse(matches))
                text->replace(match.begin, match.end - match.begin, *match.name);
        for (const auto &[line, matches] : lines_)
            line->edit(editsFor(*line, matches));
    }

private:
    void addText(std::string &text) {
        if (std::vector<Match> matches = shortener_.findSymbols(text); !matches.empty())
            texts_.emplace_back(&text, std::move(matches));
    }

    /// Machine code has no references to globals, so each operand that may be a symbol is reserved.
    void reserveOperands(const Line &line) {
        const std::string_view code =
            withoutLeading(std::string_view(line.text).substr(0, endOfOperands(line)), " ");
        const std::string_view starts = line.language == Language::Machine ? "@&" : " ,$*:[(";
        for (std::size_t at = code.find(' '); (at = code.find_first_of(starts, at)) != code.npos;) {
            const std::size_t begin = ++at;
            while (at < code.size() && (isLetter(code[at]) || isDigit(code[at]) || code[at] == '_'))
                ++at;
            shortener_.reserve(code.substr(begin, at - begin));
        }
    }

    /// Finds symbols and struct types. The strings of a program are data, and stay as they are.
    std::vector<Match> matchesIn(const Line &line) {
        const std::string_view text = line.text;
        const std::string_view code = withoutLeading(text, " \t");
        if (line.language == Language::Assembly && (code.starts_with(".asci") || code.starts_with(".string")))
            return {};
        if (line.language != Language::Llvm || text.find('"') == text.npos)
            return shortener_.findSymbols(text);
        std::vector<Match> matches;
        std::size_t done = 0;
        const auto addSymbols = [&](std::size_t end, std::size_t next) {
            for (const Match &match : shortener_.findSymbols(text.substr(done, end - done)))
                matches.push_back({done + match.begin, done + match.end, match.name});
            done = next;
        };
        for (Lexer lexer(text); lexer.next();) {
            const std::size_t at = lexer.offset();
            const std::size_t end = at + lexer.lexeme().size();
            if (lexer.first() == '"' && at > 0 && text[at - 1] == 'c') {
                addSymbols(at, end);
            } else if (isLongType(lexer.lexeme()) &&
                       !std::ranges::binary_search(line.references, at, {}, &Reference::begin)) {
                addSymbols(at, end);
                matches.push_back({at + 2, end - 1, shortener_.addType(text.substr(at + 2, end - at - 3))});
            }
        }
        addSymbols(text.size(), text.size());
        return matches;
    }

    static bool isLongType(std::string_view lexeme) {
        return lexeme.starts_with("%\"") && lexeme.ends_with('"') &&
               lexeme.find_first_of(":<") != lexeme.npos;
    }

    /// Each edit covers a whole name, with its sigil, quotes and suffix, so that it stays one token.
    static std::vector<LineEdit> editsFor(const Line &line, const std::vector<Match> &matches) {
        const std::string_view text = line.text;
        std::vector<LineEdit> edits;
        for (auto match = matches.begin(); match != matches.end();) {
            const std::size_t first = edits.empty() ? 0 : edits.back().end;
            LineEdit &edit = edits.emplace_back(LineEdit{match->begin, match->end, {}, true});
            const auto reference =
                std::ranges::upper_bound(line.references, match->begin, {},
                                         [](const Reference &one) { return one.begin + one.length; });
            const std::size_t last = reference == line.references.end() ? text.size() : reference->begin;
            if (last <= match->begin) {
                edit.begin = reference->begin;
                edit.end = reference->begin + reference->length;
            } else {
                const std::size_t start =
                    reference == line.references.begin() ? 0 : reference[-1].begin + reference[-1].length;
                widen(edit, text.substr(0, last), std::max(first, start));
            }
            std::size_t done = edit.begin;
            for (; match != matches.end() && match->begin < edit.end; ++match) {
                edit.text.append(text.substr(done, match->begin - done)).append(*match->name);
                done = match->end;
            }
            edit.end = std::max(edit.end, done);
            edit.text += text.substr(done, edit.end - done);
            // Only a name loses its quotes; a string keeps them.
            if (text[edit.begin] != '"' || line.kind == LineKind::Label ||
                line.language == Language::Assembly)
                std::erase(edit.text, '"');
        }
        return edits;
    }

    /// Extends a range to the whole name around it, but not to before `first`.
    static void widen(LineEdit &edit, std::string_view text, std::size_t first) {
        const auto isInSymbol = [](char c) { return isInName(c) && c != '-'; };
        while (edit.begin > first && isInSymbol(text[edit.begin - 1]))
            --edit.begin;
        while (edit.end < text.size() && isInSymbol(text[edit.end]))
            ++edit.end;
        if (edit.begin > first && text[edit.begin - 1] == '"' &&
            text.substr(std::min(edit.end, text.size())).starts_with('"')) {
            --edit.begin;
            ++edit.end;
        }
        edit.begin -= edit.begin > first && std::string_view("%@$&").find(text[edit.begin - 1]) != text.npos;
    }

    NameShortener shortener_;
    std::vector<std::pair<std::string *, std::vector<Match>>> texts_;
    std::vector<std::pair<Line *, std::vector<Match>>> lines_;
};

} // namespace

Listing readable(const Listing &listing, ReadableOptions options) {
    Listing result = withoutHidden(listing, options.hidden);
    if (options.shortNames) {
        ListingNames names;
        names.add(result);
        names.shorten();
    }
    return result;
}

Comparison readable(const Comparison &comparison, ReadableOptions options) {
    Comparison result = withoutHidden(comparison, options.hidden);
    if (options.sameLabels)
        useSameLabels(result);
    if (options.shortNames) {
        ListingNames names;
        names.add(result.before);
        names.add(result.after);
        names.shorten();
    }
    return result;
}

std::string tooltipAt(const Line &line, std::size_t offset, bool explains) {
    const std::vector<Token> tokens = tokenize(line);
    const auto token = std::ranges::find_if(
        tokens, [&](const Token &one) { return offset >= one.begin && offset < one.begin + one.length; });
    if (token == tokens.end())
        return {};
    const auto shortName = std::ranges::find(line.shortNames, token->begin, &ShortName::begin);
    const bool isShort = shortName != line.shortNames.end();
    const std::string_view exact = isShort ? shortName->exact : line.textOf(*token);
    const std::string_view sentence = explains ? explainToken(line, tokens, token - tokens.begin()) : "";
    if (!sentence.empty())
        return std::string(exact).append(": ").append(sentence);
    if (const std::string_view name = withoutLeading(exact, "%@$&"); exact.size() < 100'000) {
        const std::string symbol = unquoted(name);
        if (const std::string full = fullName(symbol); full != symbol)
            return std::string(full).append("\n").append(exact);
    }
    return isShort ? std::string("LLVM prints this as ").append(exact) : "";
}

} // namespace irscope
