#include "worker/log/mlir/parsed_operation.h"

#include "model/instruction_printer.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/ScopedHashTable.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/RecyclingAllocator.h>

namespace irscope::log::mlir {
namespace {

using llvm::StringRef;
using Kind = Placeholder::Kind;

/// Returns the name of a value or block, with its sigil, at the start of the text.
StringRef localAt(StringRef text) {
    return text.take_front(1 + text.drop_front().take_while(isInName).size());
}

/// Returns the length of the bracketed text at the start, "<...>" or "(...)"; 0 if its row does not close it.
std::size_t lengthOfBrackets(StringRef text) {
    const char opening = text[0];
    const char closing = opening == '<' ? '>' : ')';
    int depth = 0;
    for (std::size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
        if (text[at] == '"')
            at += lengthOfString(text.drop_front(at)) - 1;
        else if (text.substr(at).starts_with("->") || text.substr(at).starts_with(" >=") ||
                 text.substr(at).starts_with(" <="))
            ++at;
        else if (depth += (text[at] == opening) - (text[at] == closing); depth == 0)
            return at + 1;
    }
    return 0;
}

/// Returns the name of the operation that an instruction's line starts.
StringRef opcodeIn(StringRef text) {
    text = text.ltrim(' ');
    return mlirOpcodeIn(text.starts_with('%') ? text.split(" = ").second : text);
}

class Parser {
public:
    Parser(Structure structure, bool hasValues, Aliases &aliases, Tables &tables)
        : parsed_{std::move(structure)}, hasValues_(hasValues), aliases_(aliases), tables_(tables) {}

    ParsedOperation parse() {
        parsed_.lines.resize(lines().size());
        parsed_.edges.resize(blocks().size());
        parsed_.names.resize(lines().size() + blocks().size());
        readRegion({0}, {}, "body");
        return std::move(parsed_);
    }

private:
    struct Named {
        StringRef text; ///< Where it is defined, with its sigil.
        std::uint32_t local = 0;
    };
    using Allocator =
        llvm::RecyclingAllocator<llvm::BumpPtrAllocator, llvm::ScopedHashTableVal<StringRef, Named>>;
    using Names = llvm::ScopedHashTable<StringRef, Named, llvm::DenseMapInfo<StringRef>, Allocator>;

    [[nodiscard]] const std::vector<Structure::Line> &lines() const { return parsed_.structure.lines; }
    [[nodiscard]] const std::vector<Structure::Block> &blocks() const { return parsed_.structure.blocks; }

    Named newLocal(StringRef name) {
        parsed_.names.push_back(name.drop_front());
        return {name, std::uint32_t(parsed_.names.size() - 1)};
    }

    /// Defines the results of an instruction, or a block and its arguments. A use can come before them.
    void define(std::uint32_t index) {
        const Structure::Line &line = lines()[index];
        const bool isLabel = line.kind == LineKind::Label;
        StringRef text = line.text.ltrim(' ');
        if (line.kind == LineKind::Closing || !(isLabel || (text.starts_with('%') && text.contains(" = "))))
            return;
        text = text.split(isLabel ? "  //" : " = ").first;
        const StringRef own = localAt(text);
        const std::uint32_t local = isLabel ? parsed_.localOfBlock(line.block) : index;
        parsed_.names[local] = own.drop_front(!isLabel);
        names_.insert(own, {own, local});
        for (std::size_t at = own.size(); (at = text.find_first_of("%\"", at)) != StringRef::npos;) {
            const StringRef rest = text.drop_front(at);
            if (rest[0] == '%')
                names_.insert(localAt(rest), newLocal(localAt(rest)));
            at += rest[0] == '%' ? 1 : lengthOfString(rest);
        }
    }

    /// Regions side by side use the same names for different values.
    void readRegion(llvm::ArrayRef<std::uint32_t> region, llvm::ArrayRef<Named> arguments, StringRef title) {
        const Names::ScopeTy scope(names_);
        for (const Named &argument : arguments)
            names_.insert(argument.text, argument);
        // An entry block may have no label, and still be named as a predecessor.
        constexpr llvm::StringLiteral entry = "^bb0";
        names_.insert(entry, {entry, parsed_.localOfBlock(region.front())});
        parsed_.names[parsed_.localOfBlock(region.front())] = region.size() > 1 ? StringRef(entry) : title;
        for (const std::uint32_t block : hasValues_ ? region : llvm::ArrayRef<std::uint32_t>())
            for (const std::uint32_t line : blocks()[block].lines)
                define(line);

        for (const std::uint32_t block : region) {
            StringRef operation;
            for (const std::uint32_t index : blocks()[block].lines) {
                const Structure::Line &line = lines()[index];
                if (line.kind != LineKind::Closing && line.kind != LineKind::Label)
                    operation = opcodeIn(line.text);
                const llvm::SmallVector<Named> own = readLine(index, operation);
                if (line.region.empty())
                    continue;
                const StringRef word =
                    line.kind == LineKind::Closing ? opcodeIn(line.text.ltrim(" }")) : StringRef();
                const StringRef name = word.empty() || word == "loc" ? operation : word;
                parsed_.edges[block].push_back({ValueId{parsed_.localOfBlock(line.region.front())},
                                                Edge::Kind::Region, tables_.intern(name)});
                readRegion(line.region, own,
                           line.kind == LineKind::Header ? "entry"
                           : name.empty()                ? "region"
                                                         : name);
            }
        }
    }

    /// Returns the attribute, location or type that has the character at `at` as its sigil or first bracket,
    /// if another dump may spell it differently.
    StringRef annotationAt(StringRef text, std::size_t at) {
        const StringRef before = text.take_front(at);
        StringRef head = sigilledName(text.drop_front(at));
        if (text[at] == '(' && (before.ends_with(" loc") || before == "loc"))
            head = before.take_back(3);
        else if (text[at] == '<' && (before.ends_with("affine_map") || before.ends_with("affine_set")))
            head = before.take_back(StringRef("affine_map").size());
        else if (const StringRef word = before.rtrim(']').rtrim("0123456789");
                 text[at] == '<' && word.ends_with(distinctPrefix))
            head = before.drop_front(word.size() - distinctPrefix.size());
        if (head.empty() || aliases_.isDefined(head))
            return head;
        const StringRef rest = text.drop_front(head.end() - text.begin());
        if (isUnbalanced_ || !rest.starts_with(text[at] == '(' ? '(' : '<') ||
            (head[0] == '!' && !aliases_.hasAliases(head)))
            return {};
        const std::size_t length = lengthOfBrackets(rest);
        isUnbalanced_ = length == 0;
        return isUnbalanced_ ? StringRef() : StringRef(head.data(), head.size() + length);
    }

    /// Texts that differ only in the numbers of distinct attributes are told apart by their order.
    AnnotationId annotationOf(StringRef text) {
        const auto [known, isNew] = annotations_.try_emplace(text);
        if (!isNew)
            return known->second;
        const Alias alias = aliases_.of(text);
        known->second = aliases_.variantOf(alias.annotation, variantCounts_[alias.annotation]++);
        if (alias.text != TextId::Empty) {
            parsed_.aliases.emplace_back(text, alias);
            parsed_.spellings.push_back({known->second, alias.text});
        }
        return known->second;
    }

    /// Makes the line's template. Returns the arguments that it gives to its region.
    llvm::SmallVector<Named> readLine(std::uint32_t index, StringRef operation) {
        const Structure::Line &line = lines()[index];
        ParsedOperation::Line &own = parsed_.lines[index];
        const std::size_t indent = blocks()[line.block].indent - (line.kind == LineKind::Label ? 2 : 0);
        LineTemplate made{line.kind};
        made.text.reserve(line.text.size());
        llvm::SmallVector<Named> arguments;
        isUnbalanced_ = false;
        own.opcode = hashOf(operation);

        StringRef text = line.text.substr(indent);
        std::size_t at = 0;
        const auto replace = [&](StringRef token, Kind kind, std::uint32_t id) {
            made.text.append(text.begin(), token.begin());
            made.placeholders.push_back({std::uint32_t(made.text.size()), kind,
                                         kind == Kind::Result ? 0 : std::uint32_t(own.operands.size())});
            if (kind != Kind::Result)
                own.operands.push_back({kind, id});
            text = text.drop_front(token.end() - text.begin());
            at = 0;
        };
        while ((at = text.find_first_of("\"%^#!<(\n", at)) != StringRef::npos) {
            const StringRef rest = text.drop_front(at);
            if (rest[0] == '"') {
                at += lengthOfString(rest);
            } else if (rest[0] == '\n') {
                made.text += text.take_front(at + 1);
                text = rest.drop_front();
                text = text.starts_with('\n') ? text : text.substr(indent);
                at = 0;
            } else if (rest[0] == '%' || rest[0] == '^') {
                const StringRef name = localAt(rest);
                const Named named = hasValues_ ? find(name, line, arguments) : Named();
                if (named.text.empty()) {
                    at += name.size();
                    continue;
                }
                const bool isOwn = named.local == index || named.local == parsed_.localOfBlock(line.block);
                if (rest[0] == '^' && line.kind != LineKind::Label)
                    addEdge(line, operation, text.take_front(at), named.local);
                replace(name,
                        named.text.data() != name.data() ? Kind::Local
                        : isOwn                          ? Kind::Result
                                                         : Kind::Definition,
                        named.local);
            } else if (const StringRef token = annotationAt(text, at); token.empty()) {
                ++at;
            } else {
                const AnnotationId id = annotationOf(token);
                replace(token, Kind::Annotation, number(id));
                if (token.starts_with("loc(") && text.empty())
                    own.location = id;
            }
        }
        made.text += text;
        own.lineTemplate = tables_.intern(std::move(made));
        return arguments;
    }

    /// A value that is not known yet, on a line that opens a region, is an argument of that region.
    Named find(StringRef name, const Structure::Line &line, llvm::SmallVector<Named> &arguments) {
        if (const Named known = names_.lookup(name);
            !known.text.empty() || line.region.empty() || name[0] != '%' || name.size() == 1)
            return known;
        const auto *const repeated =
            llvm::find_if(arguments, [&](const Named &one) { return one.text == name; });
        return repeated == arguments.end() ? arguments.emplace_back(newLocal(name)) : *repeated;
    }

    /// `before` is the text since the operand before.
    void addEdge(const Structure::Line &line, StringRef operation, StringRef before, std::uint32_t target) {
        std::vector<Edge> &edges = parsed_.edges[line.block];
        Edge edge{ValueId{target}};
        if (operation.ends_with("cond_br") || operation.ends_with("BranchConditional")) {
            edge.kind = !edges.empty() && edges.back().kind == Edge::Kind::True ? Edge::Kind::False
                                                                                : Edge::Kind::True;
        } else if (operation.ends_with_insensitive("switch")) {
            const StringRef value =
                before.consume_back(": ") ? before.substr(before.find_last_of(" \n") + 1) : "default";
            const bool isFirst = edges.empty() || edges.back().kind == Edge::Kind::Region;
            if (value != "default")
                edge = {edge.target, Edge::Kind::Case, tables_.intern(value)};
            else if (isFirst)
                edge.kind = Edge::Kind::Default;
        } else if (before.ends_with("unwind ")) {
            edge.kind = Edge::Kind::Unwind;
        }
        edges.push_back(edge);
    }

    ParsedOperation parsed_;
    bool hasValues_;
    Aliases &aliases_;
    Tables &tables_;
    Names names_;
    llvm::DenseMap<StringRef, AnnotationId> annotations_;
    llvm::DenseMap<AnnotationId, std::uint32_t> variantCounts_;
    bool isUnbalanced_ = false; ///< The line has a bracket that is not closed, so no other is searched for.
};

} // namespace

ParsedOperation parseOperation(Structure structure, bool hasValues, Aliases &aliases, Tables &tables) {
    return Parser(std::move(structure), hasValues, aliases, tables).parse();
}

} // namespace irscope::log::mlir
