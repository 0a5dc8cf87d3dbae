#include "worker/log/logged_global.h"

#include "base/hash.h"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace irscope::log {
namespace {

using llvm::StringRef;

struct UntaggedText {
    std::uint64_t hash = 0;
    std::vector<Tag> tags;
};

UntaggedText hashWithoutTags(StringRef text) {
    UntaggedText untagged;
    Hash hash;
    llvm::SmallDenseMap<Tag, std::uint32_t, 16> slots;
    const StringRef rest = forEachTag(text, [&](StringRef before, Tag tag) {
        const auto [slot, isNew] = slots.try_emplace(tag, untagged.tags.size());
        if (isNew)
            untagged.tags.push_back(tag);
        hash.add(std::string_view(before)).add(slot->second);
    });
    untagged.hash = hash.add(std::string_view(rest)).value();
    return untagged;
}

std::vector<std::uint64_t> sorted(llvm::ArrayRef<RowBlock> blocks, std::uint64_t RowBlock::*hash) {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(blocks.size());
    for (const RowBlock &block : blocks)
        hashes.push_back(block.*hash);
    std::ranges::sort(hashes);
    return hashes;
}

InstructionIndex send(Row &row, Tables &tables) {
    if (!row.sent) {
        Instruction instruction{row.id, row.name, row.templateId};
        for (const Operand &operand : row.operands)
            if (operand.kind == Placeholder::Kind::Location)
                instruction.location = AnnotationId{operand.id};
            else
                instruction.operands.push_back(operand.id);
        row.sent = tables.add(std::move(instruction));
    }
    return *row.sent;
}

std::vector<Edge> edgesOf(const RowBlock &block, const Annotations &annotations) {
    std::vector<Edge> edges = block.edges;
    if (!block.profile)
        return edges;
    const std::vector<double> weights =
        annotations.weightsOf(AnnotationId{block.rows.back().operands[*block.profile].id});
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (weights.size() == edges.size() && total > 0)
        for (const auto [edge, weight] : llvm::zip(edges, weights))
            edge.probability = static_cast<float>(weight / total);
    return edges;
}

/// Compares blocks without their branch weights, because learning those from a later dump is not a change.
bool isSameButForWeights(Block a, const Block &b) {
    for (const auto [edge, other] : llvm::zip(a.edges, b.edges))
        edge.probability = other.probability;
    return a == b;
}

/// LLVM numbers values in the order of their blocks, so the numbers in a dump give most of that order.
void sortByNumbers(std::vector<RowBlock> &blocks) {
    std::multimap<std::uint32_t, RowBlock> ranking;
    std::uint32_t rank = 0;
    for (RowBlock &block : blocks) {
        const auto row =
            std::ranges::find_if(block.rows, [](const Row &row) { return row.number.has_value(); });
        if (!block.isEntry && row != block.rows.end())
            rank = *row->number;
        ranking.emplace(rank, std::move(block));
    }
    llvm::move(llvm::make_second_range(ranking), blocks.begin());
}

bool callsOutlined(const FunctionRows &body) {
    return std::ranges::any_of(body.blocks, &RowBlock::callsOutlined);
}

std::uint32_t sizeOf(const RowBlock &block) {
    return std::ranges::count(block.rows, LineKind::Instruction, &Row::kind);
}

} // namespace

LoggedGlobal::LoggedGlobal(const std::string &name, Version::Kind kind, Tables &tables)
    : version_{.id = tables.newId(name), .kind = kind, .name = tables.intern(name)} {
    if (const std::string demangled = llvm::demangle(name); demangled != name)
        version_.demangled = tables.intern(demangled);
}

void LoggedGlobal::storeContentHashes(llvm::ArrayRef<Tag> tags, Annotations &annotations) {
    defsHash_ = annotations.defsHash();
    contents_.clear();
    if (defsHash_ != 0)
        for (const auto [tag, id] : llvm::zip(tags, tagIds_)) {
            contents_[id] = annotations.contentHash(tag);
            annotations.define(id, tag);
        }
}

/// Returns true if the dump equals the last dump. Most do, and not parsing them makes large logs fast.
bool LoggedGlobal::isSameAsLastDump(StringRef text, Annotations &annotations) {
    const std::uint64_t hash = hashOf(text);
    if (std::exchange(textHash_, hash) == hash && (tagIds_.empty() || defsHash_ == annotations.defsHash()))
        return true;
    const UntaggedText untagged = hashWithoutTags(text);
    if (std::exchange(untaggedHash_, untagged.hash) != untagged.hash)
        return false;
    if (annotations.defsHash() != 0)
        for (const auto [tag, id] : llvm::zip(untagged.tags, tagIds_))
            if (const std::uint64_t was = contents_.lookup(id);
                was != 0 && was != annotations.contentHash(tag))
                return false;
    storeContentHashes(untagged.tags, annotations);
    return true;
}

DumpComparison LoggedGlobal::read(StringRef text, Version::Kind kind, Language language,
                                  ParseContext &context) {
    shown_.clear();
    const std::vector<std::uint64_t> recent = std::exchange(recent_, {});
    const bool wasOrderGuessed = std::exchange(isOrderGuessed_, false);
    if (isSameAsLastDump(text, context.annotations))
        return {};
    ParsedFunction parsed = language == Language::Machine
                                ? parseMachineCode(text, context.tables)
                                : parseIr(text, kind, context.tables, context.globals);
    tagIds_ =
        assignStableIds(parsed, {kind == Version::Kind::Preamble ? ValueId::None : id(), body_, contents_},
                        context.tables, context.annotations);
    storeContentHashes(parsed.tags, context.annotations);
    const bool isRecent = language != body_.language ||
                          !std::ranges::includes(sorted(parsed.body.blocks, &RowBlock::templateHash), recent);
    const FunctionRows oldBody = std::exchange(body_, std::move(parsed.body));
    const Version old = version_;
    const bool isOtherKind = std::exchange(version_.kind, kind) != kind;
    DumpComparison comparison{publish(context) || isOtherKind, isRecent};
    if (wasOrderGuessed && language == Language::Llvm)
        comparison.reordered = inCurrentOrder(old, oldBody);
    if (oldBody.language == Language::Machine && callsOutlined(body_) && !callsOutlined(oldBody))
        comparison.outlined = withOutlinedBlocks(old, oldBody);
    return comparison;
}

Version LoggedGlobal::inCurrentOrder(Version old, const FunctionRows &oldBody) const {
    const auto indices = indicesOf(body_.blocks);
    // A block that is gone stays after the block that it followed.
    std::multimap<std::size_t, BlockIndex> ranking;
    std::size_t rank = 0;
    for (const auto [block, index] : llvm::zip(oldBody.blocks, old.blocks))
        ranking.emplace(rank = indices.lookup_or(block.id(), rank), index);
    llvm::copy(llvm::make_second_range(ranking), old.blocks.begin());
    return old;
}

Version LoggedGlobal::withOutlinedBlocks(Version old, const FunctionRows &oldBody) const {
    auto indices = indicesOf(oldBody.blocks);
    // The outliner adds no blocks. If a later pass has added some, the two changes cannot be separated.
    if (llvm::any_of(body_.blocks, [&](const RowBlock &block) { return !indices.contains(block.id()); }))
        return version_;
    for (const auto [block, index] : llvm::zip(body_.blocks, version_.blocks))
        if (const std::size_t pos = indices[block.id()]; block.callsOutlined) {
            old.blocks[pos] = index;
            old.size += sizeOf(block) - sizeOf(oldBody.blocks[pos]);
        }
    return old;
}

DumpComparison LoggedGlobal::readBlocks(StringRef text, bool isRegion, bool continues,
                                        ParseContext &context) {
    if (const std::uint64_t hash = hashOf(text); std::exchange(textHash_, hash) == hash && !isRegion)
        return {};
    defsHash_ = 0;
    contents_.clear();
    ParsedFunction parsed = parseLoop(text, body_, context.tables, context.globals);
    std::vector<RowBlock> &loop = parsed.body.blocks;
    const bool isWhole = isRegion && isTopLevel(parsed.body);
    continues &= !shown_.empty();
    recent_ = sorted(loop, &RowBlock::templateHash);

    llvm::DenseMap<std::uint64_t, RowBlock *> known;
    for (RowBlock &block : body_.blocks)
        known[block.textHash] = &block;
    if (!(isWhole && isOrderGuessed_) &&
        llvm::all_of(loop, [&](const RowBlock &block) { return known.contains(block.textHash); })) {
        shown_.clear();
        for (const RowBlock &block : loop) {
            known[block.textHash]->role = block.role;
            shown_.push_back(known[block.textHash]->id());
        }
        return {.isTopLevel = isWhole};
    }

    const LoopBlocks region =
        isRegion ? findSingleExitRegion(body_, parsed.body) : findLoop(body_, parsed.body, shown_, continues);
    // A pass on another loop can change operands in this one. A pass on another region changes only its exit.
    const auto hash = isRegion ? &RowBlock::templateHash : &RowBlock::opcodeHash;
    const std::vector<std::uint64_t> hashes = sorted(loop, hash);
    const bool isRecent = continues || (isRegion && loop.size() != region.inLoop.size()) ||
                          llvm::any_of(region.inLoop, [&](std::size_t pos) {
                              const RowBlock &block = body_.blocks[pos];
                              return !block.isTouched && !std::ranges::binary_search(hashes, block.*hash);
                          });
    assignStableIds(parsed, {id(), body_, contents_, &region}, context.tables, context.annotations);

    std::vector<Argument> nameable = body_.undefined;
    llvm::append_range(nameable, parsed.body.undefined);
    for (const std::size_t pos : region.blocks)
        for (const Row &row : body_.blocks[pos].rows)
            nameable.push_back({row.id, row.name});
    llvm::DenseSet<ValueId> near;
    for (const std::size_t pos : region.neighbours)
        near.insert(body_.blocks[pos].id());
    if (region.exit)
        near.insert(body_.blocks[*region.exit].id());
    for (const RowBlock &block : body_.blocks)
        if (block.isTouched)
            near.insert(block.id());
    shown_.clear();
    for (const RowBlock &block : loop)
        shown_.push_back(block.id());
    merge(body_, std::move(loop), region);
    if (isWhole)
        sortByNumbers(body_.blocks);
    nameUndefinedValues(nameable, context.tables);

    if (body_.head.empty()) {
        const LineTemplate header{LineKind::Header,
                                  "define (...) { ; only its loops are in the log",
                                  {{7, Placeholder::Kind::Global}}};
        const TemplateId tmpl = context.tables.intern(header);
        const Operand name{Placeholder::Kind::Global, number(id())};
        body_.head.push_back({LineKind::Header, id(), {}, {}, tmpl, hashOf({}), {name}});
    }
    version_.kind = Version::Kind::Function;
    untaggedHash_ = 0;
    const bool differs = publish(context);
    if (differs)
        near.insert_range(shown_);
    for (RowBlock &block : body_.blocks)
        block.isTouched = near.contains(block.id());
    isOrderGuessed_ |= differs && isRegion;
    return {differs, isRecent, true, isWhole};
}

void LoggedGlobal::markUnknownChange() {
    shown_.clear();
    recent_.clear();
    for (RowBlock &block : body_.blocks)
        block.isTouched = true;
}

std::size_t LoggedGlobal::linesSharedWith(const FunctionRows &loop) const {
    const std::vector<std::uint64_t> own = sorted(body_.blocks, &RowBlock::templateHash);
    std::size_t lines = 0;
    for (const RowBlock &block : loop.blocks)
        if (block.rows.size() > 2 && std::ranges::binary_search(own, block.templateHash))
            lines += block.rows.size();
    return lines;
}

/// Names the values that are used but not defined. Stale lines outside a loop can use what it has lost.
void LoggedGlobal::nameUndefinedValues(const std::vector<Argument> &candidates, Tables &tables) {
    llvm::DenseSet<ValueId> undefined;
    for (const RowBlock &block : body_.blocks)
        for (const Row &row : block.rows)
            for (const Operand &operand : row.operands)
                if (operand.kind == Placeholder::Kind::Local)
                    undefined.insert(ValueId{operand.id});
    for (const RowBlock &block : body_.blocks)
        for (const Row &row : block.rows)
            undefined.erase(row.id);
    body_.undefined.clear();
    for (const Argument &value : candidates)
        if (undefined.erase(value.id))
            body_.undefined.push_back(
                {value.id, value.name == TextId::Empty ? tables.intern("deleted") : value.name});
}

bool LoggedGlobal::publish(ParseContext &context) {
    Version version{version_.id, version_.kind, body_.language, version_.name, version_.demangled};
    references_.clear();
    const auto add = [&](Row &row, std::vector<InstructionIndex> &lines) {
        lines.push_back(send(row, context.tables));
        version.size += row.kind == LineKind::Instruction;
        for (const Operand &operand : row.operands)
            if (operand.kind == Placeholder::Kind::Global && operand.id != number(id()))
                references_.push_back(ValueId{operand.id});
    };
    for (Row &row : body_.head)
        add(row, version.headerLines);
    // Undefined values are sent as arguments, because a listing names arguments without printing them.
    version.arguments = body_.arguments;
    llvm::append_range(version.arguments, body_.undefined);

    const auto present = indicesOf(body_.blocks);
    const bool isIr = body_.language == Language::Llvm;
    for (RowBlock &own : body_.blocks) {
        Block block{.id = own.id(), .name = own.label().name, .edges = edgesOf(own, context.annotations)};
        std::erase_if(block.edges, [&](const Edge &edge) { return !present.contains(edge.target); });
        if (own.commentedLabel) {
            const auto [label, isNew] = commentedLabels_.try_emplace({own.id(), *own.commentedLabel});
            if (isNew)
                label->second =
                    context.tables.add({own.id(), {}, *own.commentedLabel, {}, {number(own.id())}});
            block.instructions.push_back(label->second);
        }
        for (Row &row : llvm::drop_begin(own.rows, isIr))
            add(row, block.instructions);
        for (const Operand &source : own.label().operands)
            block.predecessors.push_back(ValueId{source.id});
        if (!own.sent || !isSameButForWeights(block, own.sent->second))
            own.sent = {context.tables.add(block), block};
        version.blocks.push_back(own.sent->first);
    }
    std::ranges::sort(references_);
    references_.erase(llvm::unique(references_), references_.end());
    const bool differs = version != version_;
    version_ = std::move(version);
    return differs;
}

} // namespace irscope::log
