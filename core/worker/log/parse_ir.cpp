#include "base/hash.h"
#include "worker/log/parsed_function.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace irscope::log {
namespace {

using llvm::StringRef;

/// Returns true if the text around a %name shows that it is a type. A value can have the same name.
bool isTypePosition(StringRef before, StringRef after) {
    const auto follows = {"*", " %", " @", " {", " (", " poison", " undef", " zeroinitializer"};
    const auto precedes = {"alloca ", " x ",   "load ",  "getelementptr ", "inbounds ", " nuw ", " nusw ",
                           "byval(",  "sret(", "byref(", "elementtype(",   " to ",      "= phi "};
    return llvm::any_of(follows, [&](const char *word) { return after.starts_with(word); }) ||
           llvm::any_of(precedes, [&](const char *word) { return before.ends_with(word); });
}

/// Removes and returns the first statement. A switch, an invoke or a landing pad has several lines.
StringRef takeStatement(StringRef &text) {
    std::size_t end = std::min(text.find('\n'), text.size());
    while (text.starts_with("  ")) {
        const StringRef rest = text.substr(end + 1);
        if (!rest.starts_with("  ]") &&
            (!rest.starts_with("    ") || rest.starts_with("    #dbg_") || labelIn(rest.split('\n').first)))
            break;
        end = std::min(text.find('\n', end + 1), text.size());
    }
    const StringRef statement = text.take_front(end);
    text = text.substr(end + 1);
    return statement;
}

StringRef resultOf(StringRef statement) {
    return statement.consume_front("  %") ? nameAt(statement) : StringRef();
}

StringRef opcodeOf(StringRef statement) {
    if (const StringRef result = resultOf(statement); !result.empty())
        statement = statement.substr(result.size() + 6);
    const auto [word, rest] = statement.ltrim().split(' ');
    return word.ends_with("tail") ? nameAt(rest) : word.split('(').first;
}

Edge::Kind kindOfEdge(StringRef opcode, StringRef before, std::size_t slot) {
    if (opcode == "switch")
        return slot == 0 ? Edge::Kind::Default : Edge::Kind::Case;
    if (before.ends_with("unwind label "))
        return Edge::Kind::Unwind;
    if (opcode == "br" && !before.ends_with("br label "))
        return slot == 0 ? Edge::Kind::True : Edge::Kind::False;
    return Edge::Kind::Plain;
}

class IrParser {
public:
    IrParser(Tables &tables, GlobalIds globals) : tables_(tables), globals_(globals) {}

    void readOnlyLoopOf(const FunctionRows &function) {
        isLoop_ = true;
        for (const Argument &argument : function.arguments) {
            outerNames_.insert(argument.name);
            unnamedArguments_ += argument.name == TextId::Empty;
        }
        for (const Argument &value : function.undefined)
            outerNames_.insert(value.name);
        for (const RowBlock &block : function.blocks)
            for (const Row &row : block.rows)
                outerNames_.insert(row.name);
    }

    void readPreamble(StringRef text) {
        for (const StringRef line : llvm::split(text.rtrim(), '\n'))
            if (!line.empty())
                addHead(LineKind::Header, line, line.split(" = ").first);
    }

    /// Parses the comments and the header line, and returns the rest of the text.
    StringRef readHead(StringRef text, bool hasBody) {
        for (; text.starts_with(';'); text = text.split('\n').second) {
            const auto [words, list] = text.split('\n').first.split(": ");
            addHead(LineKind::Comment, text.split('\n').first, words).name = tables_.intern(words);
            parsed_.body.attributes = list;
        }
        const auto [header, rest] = text.split('\n');
        if (hasBody)
            readArguments(header);
        addHead(LineKind::Header, header, {});
        return rest;
    }

    void readBlocks(StringRef text) {
        const std::vector<TextBlock> blocks = splitBlocks(text);
        for (const TextBlock &block : blocks) {
            RowBlock &own =
                parsed_.body.blocks.emplace_back(RowBlock{.isEntry = block.isEntry, .role = block.role});
            own.rows.reserve(block.statements.size() + 1);
            text_ = Hash().add(std::string_view(block.label));
            Row &label = own.rows.emplace_back(rowFor(LineKind::Label, block.local));
            if (StringRef rest = block.label; rest.consume_front(commentedLabel)) {
                const bool hasColon = rest.drop_front(nameAt(rest).size()).starts_with(':');
                own.commentedLabel = tables_.intern(
                    LineTemplate{LineKind::Label,
                                 commentedLabel.str() + (hasColon ? ":" : ""),
                                 {{std::uint32_t(commentedLabel.size()), Placeholder::Kind::Local}}});
            }
            for (StringRef rest = block.label.substr(nameAt(block.label).size());
                 !(rest = rest.split('%').second).empty(); rest = rest.drop_front(nameAt(rest).size()))
                if (const std::optional<std::uint32_t> local = find(nameAt(rest), true))
                    label.operands.push_back({Placeholder::Kind::Local, *local});
            Hash templateHash = Hash().add(number(label.name));
            Hash opcodes;
            for (const auto &[statement, local] : block.statements) {
                const StringRef opcode = opcodeOf(statement);
                const bool isDebug = opcode.starts_with('#') || statement.contains("call void @llvm.dbg.");
                Row &row =
                    own.rows.emplace_back(rowFor(isDebug ? LineKind::Debug : LineKind::Instruction, local));
                row.opcode = hashOf(opcode);
                fill(row, statement, local == block.statements.back().second ? &own : nullptr);
                templateHash.add(number(row.templateId)).add(number(row.name));
                opcodes.add(isDebug ? 0 : row.opcode);
            }
            own.textHash = text_.value();
            own.templateHash = templateHash.value();
            own.opcodeHash = opcodes.value();
        }
    }

    ParsedFunction take() { return std::move(parsed_); }

private:
    struct TextBlock {
        StringRef label;
        std::uint32_t local = 0;
        bool isEntry = false;
        RowBlock::Role role = RowBlock::Role::Loop;
        std::vector<std::pair<StringRef, std::uint32_t>> statements;
    };

    std::uint32_t define(ParsedFunction::Local local) {
        if (!local.name.empty())
            locals_.try_emplace(local.name, parsed_.locals.size());
        parsed_.locals.push_back(local);
        return parsed_.locals.size() - 1;
    }

    std::optional<std::uint32_t> find(StringRef name, bool isBlock) {
        if (const auto found = locals_.find(name); found != locals_.end())
            return found->second;
        if (const std::optional<std::uint32_t> own = numberOf(name); own == unnamedArguments_ && entry_)
            return entry_;
        if (isLoop_ && !name.empty() &&
            (isBlock || numberOf(name) || outerNames_.contains(tables_.intern(unquoted(name)))))
            return define({name, true, isBlock});
        return std::nullopt;
    }

    TextId textOf(StringRef name) { return numberOf(name) ? TextId::Empty : tables_.intern(unquoted(name)); }

    Row rowFor(LineKind kind, std::uint32_t local) {
        const StringRef name = parsed_.locals[local].name;
        return {kind, ValueId{local}, textOf(name), local == entry_ ? unnamedArguments_ : numberOf(name)};
    }

    Row &addHead(LineKind kind, StringRef line, StringRef key) {
        Row &row = parsed_.body.head.emplace_back(rowFor(kind, define({})));
        row.opcode = hashOf(key);
        fill(row, line, nullptr);
        return row;
    }

    StringRef implicitNumber(std::uint32_t value) {
        return parsed_.implicitNumbers.emplace_back(std::to_string(value));
    }

    /// Before LLVM 10, an argument without a name is printed as its type alone.
    void addArgument(StringRef text, StringRef name) {
        if (text.empty() || text == "...")
            return;
        if (name.empty())
            name = implicitNumber(unnamedArguments_);
        parsed_.body.arguments.push_back({ValueId{define({name})}, textOf(name)});
        unnamedArguments_ += numberOf(name).has_value();
    }

    void readArguments(StringRef header) {
        StringRef rest = header.substr(firstGlobalIn(header).end() - header.begin());
        StringRef argument = rest.substr(1); // From its type to the end of the line.
        StringRef ownName;
        for (int depth = 0; !rest.empty();) {
            const char c = rest[0];
            const StringRef before = argument.drop_back(std::min(rest.size(), argument.size())).trim();
            const StringRef name = c == '%' ? nameAt(rest.drop_front()) : StringRef();
            rest = rest.drop_front(c == '"' ? nameAt(rest).size() : 1 + name.size());
            depth += StringRef("([{<").contains(c) - StringRef(")]}>").contains(c);
            if (depth == 0 || (depth == 1 && c == ',')) {
                addArgument(before, ownName);
                argument = rest;
            }
            if (depth == 0)
                break;
            ownName = before.empty() ? StringRef() : name;
        }
    }

    /// Splits the text into blocks and defines all values first, because a use can precede its definition.
    std::vector<TextBlock> splitBlocks(StringRef text) {
        std::vector<TextBlock> blocks;
        auto role = RowBlock::Role::Loop;
        bool isRepeat = false; // A loop's exit is dumped once for each edge to it.
        std::uint32_t nextNumber = unnamedArguments_;
        const auto defineNext = [&](StringRef name, bool isBlock) {
            if (const std::optional<std::uint32_t> own = numberOf(name))
                nextNumber = *own + 1;
            return define({name, false, isBlock});
        };
        while (!text.empty()) {
            const StringRef line = takeStatement(text);
            if (const std::optional<StringRef> label = labelIn(line)) {
                const StringRef name = label->empty() ? implicitNumber(nextNumber) : *label;
                isRepeat = locals_.contains(name);
                const bool isEntry =
                    isLoop_ ? !line.contains("; preds") && !line.contains("; No pred") : blocks.empty();
                if (!isRepeat)
                    blocks.push_back({line, defineNext(name, true), isEntry, role});
            } else if (line.starts_with(';')) {
                role = line == "; Preheader:"    ? RowBlock::Role::Preheader
                       : line == "; Loop:"       ? RowBlock::Role::Loop
                       : line == "; Exit blocks" ? RowBlock::Role::Exit
                                                 : role;
            } else if (line.trim().empty() || line == "}" || line.ltrim().starts_with(';')) {
                continue;
            } else if (!isRepeat) {
                if (blocks.empty()) {
                    blocks.push_back({{}, entry_.emplace(define({.isBlock = true})), true, role});
                    ++nextNumber;
                }
                blocks.back().statements.emplace_back(line, defineNext(resultOf(line), false));
            }
        }
        return blocks;
    }

    /// Sets the row's line template and operands. If the row is the terminator of `ended`, adds the edges.
    void fill(Row &row, StringRef line, RowBlock *ended) {
        LineTemplate tmpl{row.kind};
        tmpl.text.reserve(line.size());
        std::uint32_t count = 0;
        std::size_t done = 0;
        const auto addSlot = [&](std::size_t begin, std::size_t end, Placeholder::Kind kind,
                                 std::uint32_t id) {
            tmpl.text += line.slice(done, begin);
            text_.add(std::string_view(line.slice(done, Operand{kind}.isAnnotation() ? begin : end)));
            const bool hasOperand = kind != Placeholder::Kind::Result && kind != Placeholder::Kind::Location;
            tmpl.placeholders.push_back({std::uint32_t(tmpl.text.size()), kind, hasOperand ? count++ : 0});
            if (kind != Placeholder::Kind::Result)
                row.operands.push_back({kind, id});
            done = end;
        };
        if (const StringRef result = resultOf(line); !result.empty())
            addSlot(2, 3 + result.size(), Placeholder::Kind::Result, 0);
        for (std::size_t at = done; at < line.size();) {
            const char c = line[at];
            if (c != '"' && c != '%' && c != '@' && c != '!' && c != '#') {
                ++at;
                continue;
            }
            const StringRef before = line.take_front(at);
            StringRef rest = line.drop_front(at);
            if (c == '"') {
                at += nameAt(rest).size();
            } else if (c == '%' || c == '@') {
                const StringRef name = nameAt(rest.drop_front());
                at += 1 + name.size();
                const bool isBlock = before.ends_with("label ");
                if (c == '@') {
                    if (const ValueId global = globals_(name); global != ValueId::None)
                        addSlot(before.size(), at, Placeholder::Kind::Global, number(global));
                } else if (!isBlock && isTypePosition(before, line.drop_front(at))) {
                    continue;
                } else if (const std::optional<std::uint32_t> local = find(name, isBlock)) {
                    addSlot(before.size(), at, Placeholder::Kind::Local, *local);
                    if (isBlock && ended)
                        addEdge(*ended, opcodeOf(line), before, *local);
                }
            } else if (const std::optional<Tag> tag = takeTag(rest)) {
                at = line.size() - rest.size();
                const auto [slot, isNew] = tags_.try_emplace(*tag, parsed_.tags.size());
                if (isNew)
                    parsed_.tags.push_back(*tag);
                if (ended && before.ends_with("!prof "))
                    ended->profile = row.operands.size();
                constexpr llvm::StringLiteral location = ", !dbg ";
                if (row.kind != LineKind::Header && before.ends_with(location) &&
                    before.size() - location.size() >= done)
                    addSlot(before.size() - location.size(), at, Placeholder::Kind::Location, slot->second);
                else
                    addSlot(before.size(), at, Placeholder::Kind::Annotation, slot->second);
            } else {
                ++at;
            }
        }
        tmpl.text += line.substr(done);
        text_.add(std::string_view(line.substr(done)));
        row.templateId = tables_.intern(std::move(tmpl));
    }

    void addEdge(RowBlock &block, StringRef opcode, StringRef before, std::uint32_t target) {
        Edge edge{ValueId{target}, kindOfEdge(opcode, before, block.edges.size())};
        if (edge.kind == Edge::Kind::Case && before.consume_back(", label "))
            edge.value = tables_.intern(before.rsplit(' ').second);
        // A catchswitch prints the edge last that LLVM counts first.
        const bool goesFirst = opcode == "catchswitch" && edge.kind == Edge::Kind::Unwind;
        block.edges.insert(goesFirst ? block.edges.begin() : block.edges.end(), edge);
    }

    Tables &tables_;
    GlobalIds globals_;
    ParsedFunction parsed_;
    llvm::DenseMap<StringRef, std::uint32_t> locals_;
    llvm::DenseMap<Tag, std::uint32_t> tags_;
    llvm::DenseSet<TextId> outerNames_;
    bool isLoop_ = false;
    std::uint32_t unnamedArguments_ = 0; ///< Also the number of an entry block that has no label.
    std::optional<std::uint32_t> entry_;
    Hash text_;
};

} // namespace

ParsedFunction parseIr(StringRef text, Version::Kind kind, Tables &tables, GlobalIds globals) {
    IrParser parser(tables, globals);
    if (kind == Version::Kind::Preamble)
        parser.readPreamble(text);
    else
        parser.readBlocks(parser.readHead(text, kind == Version::Kind::Function));
    return parser.take();
}

ParsedFunction parseLoop(StringRef text, const FunctionRows &function, Tables &tables, GlobalIds globals) {
    IrParser parser(tables, globals);
    parser.readOnlyLoopOf(function);
    parser.readBlocks(text);
    return parser.take();
}

} // namespace irscope::log
