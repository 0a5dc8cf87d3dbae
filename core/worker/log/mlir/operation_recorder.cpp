#include "worker/log/mlir/operation_recorder.h"

#include "base/hash.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

namespace irscope::log::mlir {
namespace {

using llvm::StringRef;
using Kind = Placeholder::Kind;

/// A label's line stands for its block.
std::uint32_t localOfLine(const ParsedOperation &parsed, std::uint32_t index) {
    const Structure::Line &line = parsed.structure.lines[index];
    return line.kind == LineKind::Label ? parsed.localOfBlock(line.block) : index;
}

/// An operation with regions has its location on its last line.
AnnotationId locationOf(const ParsedOperation &parsed, llvm::ArrayRef<std::uint32_t> linesFromIt) {
    std::size_t last = 0;
    while (last + 1 < linesFromIt.size() &&
           parsed.structure.lines[linesFromIt[last + 1]].kind == LineKind::Closing)
        ++last;
    return parsed.lines[linesFromIt[last]].location;
}

Spelling spellingOf(const ParsedOperation &parsed, llvm::ArrayRef<ValueId> ids, Tables &tables) {
    Spelling spelling;
    for (const auto [id, name] : llvm::zip(ids, parsed.names))
        if (!name.empty())
            spelling.names.push_back({id, tables.intern(name)});
    spelling.aliases = parsed.spellings;
    std::ranges::sort(spelling.aliases, {}, &Alias::annotation);
    return spelling;
}

} // namespace

/// The same text can mean something else, since aliases are numbered anew in each dump.
bool OperationRecorder::meansTheSame(Aliases &aliases) {
    return std::exchange(aliasesHash_, aliases.hash()) == aliases.hash() ||
           llvm::all_of(aliases_, [&](const auto &use) { return aliases.of(use.first) == use.second; });
}

std::vector<ValueId> OperationRecorder::assignIds(const ParsedOperation &parsed, const Operations &operations,
                                                  bool hasHeader, Tables &tables) const {
    const Structure &structure = parsed.structure;
    const std::vector<int> origins = matchOperations(operations_, operations);
    std::vector<ValueId> ids(parsed.names.size());
    if (hasHeader)
        ids.front() = id_;
    for (const auto [row, origin] : llvm::zip(operations.rows, origins))
        if (origin >= 0)
            ids[number(row.id)] = operations_.rows[origin].id;

    // An operation keeps its closing lines and the entries of its regions, whatever has moved into them.
    llvm::DenseSet<ValueId> entries;
    for (const Structure::Block &block : structure.blocks) {
        const RecordedLine *above = nullptr;
        for (const std::uint32_t index : block.lines) {
            const Structure::Line &line = structure.lines[index];
            if (line.kind == LineKind::Closing && above)
                ids[index] = above->nextPart;
            const auto old = lines_.find(ids[index]);
            above = old == lines_.end() ? nullptr : &old->second;
            if (above && !line.region.empty())
                entries.insert(ids[parsed.localOfBlock(line.region.front())] = above->regionEntry);
        }
    }
    // Another block is the one that most of its operations come from.
    Votes votes;
    for (const auto [block, origin] : llvm::zip(operations.blocks, origins))
        if (origin >= 0 && ids[block] == ValueId::None &&
            !entries.contains(ValueId{operations_.blocks[origin]}))
            votes.cast(block, operations_.blocks[origin]);
    for (const auto &[block, id] : votes.winners())
        ids[block] = ValueId{id};

    matchArguments(parsed, operations, origins, ids);
    for (const auto [local, id] : llvm::enumerate(ids)) {
        const bool isUnused = local < structure.lines.size() ? structure.lines[local].kind == LineKind::Label
                                                             : hasHeader && local == parsed.localOfBlock(0);
        if (id == ValueId::None && !isUnused)
            id = tables.newId();
    }
    return ids;
}

/// Arguments match by their position if their line has as many as before, and else through their users.
void OperationRecorder::matchArguments(const ParsedOperation &parsed, const Operations &operations,
                                       llvm::ArrayRef<int> origins, std::vector<ValueId> &ids) const {
    llvm::DenseSet<ValueId> taken;
    for (const auto [index, line] : llvm::enumerate(parsed.lines))
        if (const auto old = lines_.find(ids[localOfLine(parsed, index)]);
            old != lines_.end() && old->second.definitions.size() == llvm::range_size(definitionsOf(line)))
            for (const auto [definition, id] : llvm::zip(definitionsOf(line), old->second.definitions))
                taken.insert(ids[definition.id] = id);
    Votes votes;
    for (const auto [row, origin] : llvm::zip(operations.rows, origins))
        if (origin >= 0 && operations_.rows[origin].templateId == row.templateId)
            for (const auto [is, was] : llvm::zip(row.operands, operations_.rows[origin].operands))
                if (is.kind == Kind::Local && was.kind == Kind::Local && ids[is.id] == ValueId::None &&
                    operations.arguments.contains(is.id) && operations_.arguments.contains(was.id) &&
                    !taken.contains(ValueId{was.id}))
                    votes.cast(is.id, was.id);
    for (const auto &[local, id] : votes.winners())
        ids[local] = ValueId{id};
}

/// Returns the index of each line in the trace.
std::vector<InstructionIndex> OperationRecorder::recordLines(const ParsedOperation &parsed,
                                                             llvm::ArrayRef<ValueId> ids, Version &version,
                                                             Tables &tables) {
    const Structure &structure = parsed.structure;
    std::vector<InstructionIndex> indices(structure.lines.size());
    llvm::DenseMap<ValueId, RecordedLine> recorded(structure.lines.size());
    for (const Structure::Block &block : structure.blocks)
        for (llvm::ArrayRef rest = block.lines; !rest.empty(); rest = rest.drop_front()) {
            const Structure::Line &line = structure.lines[rest[0]];
            const ParsedOperation::Line &own = parsed.lines[rest[0]];
            RecordedLine made{{.id = ids[localOfLine(parsed, rest[0])], .lineTemplate = own.lineTemplate}};
            if (line.kind == LineKind::Instruction) {
                made.instruction.location = locationOf(parsed, rest);
                ++version.size;
            }
            made.instruction.operands.reserve(own.operands.size());
            for (const Operand &operand : own.operands)
                made.instruction.operands.push_back(operand.isAnnotation() ? operand.id
                                                                           : number(ids[operand.id]));
            for (const Operand &definition : definitionsOf(own))
                version.arguments.push_back({made.definitions.emplace_back(ids[definition.id])});
            if (rest.size() > 1 && structure.lines[rest[1]].kind == LineKind::Closing)
                made.nextPart = ids[rest[1]];
            if (!line.region.empty())
                made.regionEntry = ids[parsed.localOfBlock(line.region.front())];
            const auto old = lines_.find(made.instruction.id);
            const bool isKnown = old != lines_.end() && old->second.instruction == made.instruction;
            indices[rest[0]] = made.index = isKnown ? old->second.index : tables.add(made.instruction);
            const ValueId id = made.instruction.id;
            recorded.try_emplace(id, std::move(made));
        }
    lines_ = std::move(recorded);
    return indices;
}

void OperationRecorder::recordBlocks(const ParsedOperation &parsed, llvm::ArrayRef<ValueId> ids,
                                     bool hasHeader, Version &version, Tables &tables) {
    const std::vector<InstructionIndex> indices = recordLines(parsed, ids, version, tables);
    llvm::DenseMap<ValueId, std::pair<Block, BlockIndex>> recorded;
    for (const auto [index, own] : llvm::enumerate(parsed.structure.blocks)) {
        Block block{.id = ids[parsed.localOfBlock(index)],
                    .edges = parsed.edges[index],
                    .parent = own.parent ? ids[*own.parent] : ValueId::None,
                    .indent = std::uint16_t(own.indent - dumpedIndent_)};
        for (const std::uint32_t line : own.lines)
            block.instructions.push_back(indices[line]);
        if (index == 0 && hasHeader) {
            version.headerLines = std::move(block.instructions);
            continue;
        }
        for (Edge &edge : block.edges)
            edge.target = ids[number(edge.target)];
        // Only a damaged dump has a branch out of its region.
        std::erase_if(block.edges, [](const Edge &edge) { return edge.target == ValueId::None; });
        const auto old = blocks_.find(block.id);
        version.blocks.push_back(old != blocks_.end() && old->second.first == block ? old->second.second
                                                                                    : tables.add(block));
        const ValueId id = block.id;
        recorded.try_emplace(id, std::move(block), version.blocks.back());
    }
    blocks_ = std::move(recorded);
}

std::optional<Version> OperationRecorder::record(StringRef text, Form form, const std::string &name,
                                                 std::size_t indent, Aliases &aliases, Tables &tables) {
    const std::uint64_t place = Hash().add(name).add(indent).value();
    if (std::exchange(placeHash_, place) == place && text == text_ && meansTheSame(aliases))
        return std::nullopt;
    text_ = text;
    aliasesHash_ = aliases.hash();

    std::optional<Structure> structure = form == Form::Brace ? std::nullopt : structureOf(text);
    const bool isUnderstood = structure.has_value();
    const bool hasHeader =
        form == Form::Brace ||
        (form == Form::One && isUnderstood &&
         llvm::all_of(llvm::drop_begin(structure->blocks.front().lines),
                      [&](std::uint32_t line) { return structure->lines[line].kind == LineKind::Closing; }));
    Structure lines = isUnderstood ? std::move(*structure) : plainLinesOf(text);
    if (hasHeader)
        lines.lines.front().kind = text.ltrim(' ').starts_with('}') ? LineKind::Closing : LineKind::Header;
    dumpedIndent_ = lines.blocks.front().indent;
    ParsedOperation parsed = parseOperation(std::move(lines), isUnderstood, aliases, tables);
    Operations operations(parsed);
    const std::vector<ValueId> ids = assignIds(parsed, operations, hasHeader, tables);
    operations.setIds(ids);
    operations_ = std::move(operations);

    Version version{.id = id_, .language = Language::Mlir, .name = tables.intern(name)};
    if (const std::string demangled = llvm::demangle(name);
        demangled != name || StringRef(name).contains("::"))
        version.demangled = tables.intern(demangled);
    recordBlocks(parsed, ids, hasHeader, version, tables);
    version.kind = form == Form::Brace                    ? Version::Kind::Preamble
                   : !version.blocks.empty()              ? Version::Kind::Function
                   : mlir::isFunction(pieceOf(text).name) ? Version::Kind::Declaration
                                                          : Version::Kind::Global;
    version.spelling = spellingOf(parsed, ids, tables);
    version.spelling.indent = indent;
    aliases_ = std::move(parsed.aliases);

    if (version == version_)
        return std::nullopt;
    const Version old = std::exchange(version_, version);
    version.spelling.isOnlyChange =
        old.id == id_ && old.headerLines == version.headerLines && old.blocks == version.blocks;
    return version;
}

void OperationRecorder::print(std::string &module) const {
    for (StringRef rest = text_; !rest.empty(); rest = rest.split('\n').second)
        if (const StringRef row = rest.split('\n').first; row.empty())
            module += '\n';
        else
            module.append(version_.spelling.indent, ' ').append(row.substr(dumpedIndent_)).push_back('\n');
}

} // namespace irscope::log::mlir
