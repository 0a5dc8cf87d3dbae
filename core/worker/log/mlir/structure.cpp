#include "worker/log/mlir/structure.h"

#include "model/instruction_printer.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace irscope::log::mlir {
namespace {

using llvm::StringRef;

/// Deeper indents do not fit the model.
constexpr std::size_t maxIndent = 10'000;

std::size_t indentOf(StringRef row) {
    return row.size() - row.ltrim(' ').size();
}

StringRef firstRowOf(StringRef text) {
    return text.split('\n').first;
}

StringRef lastRowOf(StringRef text) {
    text.consume_back("\n");
    return text.drop_front(text.rfind('\n') + 1);
}

StringRef joined(StringRef first, StringRef last) {
    return {first.begin(), std::size_t(last.end() - first.begin())};
}

/// Returns true for a row such as `case 1 {`, which opens a further region of the operation above it.
bool opensFurtherRegion(StringRef code) {
    return code.ends_with('{') && (code == "{" || code.starts_with("case ") || code.starts_with("default ") ||
                                   code.starts_with("else "));
}

bool startsOperation(StringRef code) {
    return !code.empty() && !StringRef("}])^").contains(code[0]) && !opensFurtherRegion(code);
}

bool hasRegion(const Piece &piece) {
    return firstRowOf(piece.text).ends_with('{');
}

bool hasResults(const Piece &piece) {
    return piece.text.ltrim(' ').starts_with('%');
}

/// In custom form, the symbol follows the operation's name and some keywords.
std::string symbolIn(StringRef rest) {
    while (rest.consume_front(" "))
        if (rest.consume_front("@"))
            return unquoted(nameAt(rest));
        else
            rest = rest.drop_front(nameAt(rest).size());
    return {};
}

} // namespace

std::size_t lengthOfString(StringRef text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"' && text[end] != '\n')
        end += text[end] == '\\' && !text.drop_front(end + 1).starts_with('\n') ? 2 : 1;
    return std::min(end + (end < text.size() && text[end] == '"'), text.size());
}

Piece pieceOf(StringRef operation) {
    Piece piece{operation};
    const StringRef first = firstRowOf(operation).ltrim(' ');
    const StringRef code = hasResults(piece) ? first.split(" = ").second : first;
    piece.name = mlirOpcodeIn(code);
    if (code.starts_with('"')) {
        for (const StringRef row : {first, lastRowOf(operation)})
            if (const StringRef value = row.split("sym_name = ").second;
                piece.symbol.empty() && value.starts_with('"'))
                piece.symbol = unquoted(nameAt(value));
    } else if (!hasResults(piece)) {
        piece.symbol = symbolIn(code.drop_front(piece.name.size()));
    }
    if (piece.name == "module")
        piece.name = "builtin.module";
    return piece;
}

std::optional<ModuleParts> partsOfModule(const Piece &piece) {
    const StringRef first = firstRowOf(piece.text);
    const StringRef last = lastRowOf(piece.text);
    if (piece.isSeveral || !hasRegion(piece) || first.contains('%') || isFunction(piece.name) ||
        first.data() == last.data() || !last.ltrim(' ').starts_with('}'))
        return std::nullopt;

    const std::size_t indent = indentOf(first) + 2;
    std::vector<StringRef> operations;
    for (StringRef rest = piece.text.slice(first.size() + 1, last.data() - piece.text.data());
         !rest.empty();) {
        const StringRef row = rest.take_front(rest.find('\n') + 1);
        rest = rest.drop_front(row.size());
        // Only the first columns are read, since most rows are deep inside a function.
        const std::size_t own = indentOf(row.take_front(indent + 1));
        const bool starts = own == indent && startsOperation(row.drop_front(own).drop_back());
        if ((own < indent && row.size() > 1) || (!starts && operations.empty()))
            return std::nullopt;
        if (starts)
            operations.push_back(row);
        else
            operations.back() = joined(operations.back(), row);
    }
    const std::vector<Piece> pieces(llvm::map_iterator(operations.begin(), pieceOf),
                                    llvm::map_iterator(operations.end(), pieceOf));
    if (!piece.name.ends_with("module") && llvm::none_of(pieces, [](const Piece &member) {
            return !member.symbol.empty() && hasRegion(member);
        }))
        return std::nullopt;

    ModuleParts parts{piece.text.take_front(first.size() + 1), {}, joined(last, piece.text)};
    const bool passesValues = llvm::any_of(pieces, hasResults);
    for (const Piece &member : pieces) {
        const bool isLoose =
            passesValues && !member.name.ends_with("module") && !isFunction(member.name) &&
            (member.symbol.empty() || hasResults(member) || firstRowOf(member.text).contains('%'));
        if (!isLoose)
            parts.members.push_back(member);
        else if (!parts.members.empty() && parts.members.back().isSeveral)
            parts.members.back().text = joined(parts.members.back().text, member.text);
        else
            parts.members.push_back({.text = member.text, .name = "[body]", .isSeveral = true});
    }
    return parts;
}

std::optional<Structure> structureOf(StringRef text) {
    Structure structure{{}, {{.indent = indentOf(text)}}};
    auto &[lines, blocks] = structure;
    struct Region {
        std::uint32_t opener = 0;
        std::optional<std::uint32_t> block = 0; ///< Nothing until its first row.
    };
    std::vector<Region> open(1);
    const auto addBlock = [&structure, &open](std::size_t indent) {
        open.back().block = structure.blocks.size();
        structure.lines[open.back().opener].region.push_back(structure.blocks.size());
        structure.blocks.push_back({open.back().opener, indent});
    };

    text.consume_back("\n");
    for (const StringRef row : llvm::split(text, '\n')) {
        const std::size_t indent = indentOf(row);
        const StringRef code = row.drop_front(indent);
        const bool closes = code.starts_with('}');
        if (closes)
            open.pop_back();
        if (open.empty() || std::ssize(open) > maxRegionDepth || indent > maxIndent ||
            (!open.back().block && (code.empty() || indent < blocks[0].indent)))
            return std::nullopt;
        const bool isLabel = code.starts_with('^') && open.size() > 1 &&
                             (!open.back().block || indent + 2 == blocks[*open.back().block].indent);
        if (isLabel || !open.back().block)
            addBlock(indent + (isLabel ? 2 : 0));

        Structure::Block &block = blocks[open.back().block.value_or(0)];
        if (!isLabel && !code.empty() && indent < block.indent)
            return std::nullopt;
        const bool followsOperation =
            !block.lines.empty() && lines[block.lines.back()].kind != LineKind::Label;
        const bool isPart =
            closes || (followsOperation && indent == block.indent && opensFurtherRegion(code));
        if (!isLabel && !isPart && followsOperation && (indent != block.indent || !startsOperation(code))) {
            lines.back().text = joined(lines.back().text, row);
        } else {
            block.lines.push_back(lines.size());
            lines.push_back({isLabel  ? LineKind::Label
                             : isPart ? LineKind::Closing
                                      : LineKind::Instruction,
                             row, std::uint32_t(&block - blocks.data())});
        }
        if (code.ends_with('{') && !isLabel)
            open.push_back({std::uint32_t(lines.size() - 1), std::nullopt});
    }
    return open.size() == 1 ? std::optional(std::move(structure)) : std::nullopt;
}

Structure plainLinesOf(StringRef text) {
    Structure structure{{}, {{.indent = std::min(indentOf(text), maxIndent)}}};
    text.consume_back("\n");
    for (const StringRef row : llvm::split(text, '\n')) {
        Structure::Block &block = structure.blocks.front();
        if (!row.empty())
            block.indent = std::min(block.indent, indentOf(row));
        block.lines.push_back(structure.lines.size());
        structure.lines.push_back({.text = row});
    }
    return structure;
}

} // namespace irscope::log::mlir
