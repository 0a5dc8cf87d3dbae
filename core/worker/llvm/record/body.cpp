#include "worker/llvm/record/body.h"

#include "llvm_versions/ir.h"
#include "worker/llvm/record/describe.h"
#include "worker/llvm/record/facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <numeric>

namespace irscope {
namespace {

Edge::Kind kindOfEdge(const llvm::Instruction &terminator, unsigned slot) {
    const unsigned last = terminator.getNumSuccessors() - 1;
    switch (terminator.getOpcode()) {
    case llvm::Instruction::Br:
        return last == 0 ? Edge::Kind::Plain : slot == 0 ? Edge::Kind::True : Edge::Kind::False;
    case llvm::Instruction::Switch:
        return slot == 0 ? Edge::Kind::Default : Edge::Kind::Case;
    case llvm::Instruction::Invoke:
        return slot == 1 ? Edge::Kind::Unwind : Edge::Kind::Plain;
    case llvm::Instruction::CatchSwitch:
        return slot == 0 && llvm::cast<llvm::CatchSwitchInst>(terminator).hasUnwindDest() ? Edge::Kind::Unwind
                                                                                          : Edge::Kind::Plain;
    case llvm::Instruction::CleanupRet:
        return Edge::Kind::Unwind;
    default:
        return Edge::Kind::Plain;
    }
}

std::vector<Edge> edgesOf(const llvm::Instruction &terminator, Tables &tables, ValueIds &ids) {
    std::vector<Edge> edges(terminator.getNumSuccessors());
    llvm::SmallVector<std::uint32_t> weights;
    if (terminator.hasMetadataOtherThanDebugLoc())
        llvm::extractBranchWeights(terminator.getMetadata(llvm::LLVMContext::MD_prof), weights);
    const double total =
        weights.size() == edges.size() ? std::accumulate(weights.begin(), weights.end(), 0.0) : 0;
    for (unsigned slot = 0; slot < edges.size(); ++slot)
        edges[slot] = {.target = ids.local(terminator.getSuccessor(slot)),
                       .kind = kindOfEdge(terminator, slot),
                       .probability = total > 0 ? static_cast<float>(weights[slot] / total) : -1};
    if (const auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator))
        for (const auto &option : choice->cases())
            edges[option.getSuccessorIndex()].value =
                tables.intern(llvm::toString(option.getCaseValue()->getValue(), 10, /*Signed=*/true));
    return edges;
}

bool sameText(const RecordedBlock::Row &a, const RecordedBlock::Row &b) {
    return a.lineTemplate == b.lineTemplate && a.name == b.name && a.location == b.location;
}

std::uint64_t hashOf(const llvm::ValueName &name) {
    return Hash().add(name.getValue()).add(std::string_view(name.getKey())).value();
}

const void *variableOf(const llvm::DbgRecord &record) {
    const auto *variable = llvm::dyn_cast<llvm::DbgVariableRecord>(&record);
    return variable ? variable->getRawVariable() : llvm::cast<llvm::DbgLabelRecord>(record).getRawLabel();
}

} // namespace

/// The working state of one call of `update`.
struct BodyRecorder::Update {
    struct Former {
        const Row *row = nullptr;
        const RecordedBlock *block = nullptr;
    };

    GlobalState &state;
    const IRHasher &hasher;
    BodyState body;
    std::vector<std::uint32_t> fresh; ///< The indices of the blocks that are read again.
    /// The lines of the old blocks that are not kept, less the instructions that were deleted.
    llvm::DenseMap<const void *, Former> formers{0};
    /// The names of the values in the blocks whose hashes differ. They are cached because asking a value for
    /// its name takes a look-up in a table of all names in the context.
    llvm::DenseMap<const llvm::Value *, const llvm::ValueName *> names{0};

    /// Computes for each block the hash of its own name and its instructions' names.
    void readNames(const llvm::Function &function, llvm::ArrayRef<BodyState::Entry *> kept) {
        constexpr std::size_t manyBlocks = 64;
        const bool isLarge = kept.size() >= manyBlocks;
        const std::size_t changed = llvm::count(kept, nullptr);
        const llvm::ValueSymbolTable *table = function.getValueSymbolTable();
        if (!table || (isLarge && changed < kept.size() / 4 && readChangedNames(function, kept)))
            return;
        if (changed == kept.size())
            names.reserve(table->size());
        readAllNames(function, kept, isLarge);
    }

    /// Reads the names in the changed blocks. Returns false if a name may have changed in another block.
    bool readChangedNames(const llvm::Function &function, llvm::ArrayRef<BodyState::Entry *> kept) {
        std::uint64_t sum = 0;
        for (const llvm::Argument &argument : function.args())
            sum += argument.hasName() ? IRHasher::hashOfName(*argument.getValueName()) : 0;
        for (const auto [block, former] : llvm::zip(body.blocks, kept)) {
            const auto add = [&](const llvm::Value &value) {
                if (const llvm::ValueName *name = value.getValueName()) {
                    names[&value] = name;
                    block.names += hashOf(*name);
                    block.nameHashSum += IRHasher::hashOfName(*name);
                }
            };
            if (former) {
                std::tie(block.names, block.nameHashSum) = std::tie(former->names, former->nameHashSum);
            } else {
                add(*block.address);
                llvm::for_each(llvm::cast<llvm::BasicBlock>(*block.address), add);
            }
            sum += block.nameHashSum;
        }
        if (sum == body.sumOfNames)
            return true;
        for (BodyState::Entry &block : body.blocks)
            block.names = block.nameHashSum = 0;
        return false;
    }

    void readAllNames(const llvm::Function &function, llvm::ArrayRef<BodyState::Entry *> kept,
                      bool withSums) {
        versions::BlockTable indices(function);
        for (const auto [at, entry] : llvm::enumerate(body.blocks))
            indices[*llvm::cast<llvm::BasicBlock>(entry.address)] = at;
        // Separate loops, since following a name to its value and its block is likely to miss the cache.
        llvm::SmallVector<const llvm::ValueName *, 256> all;
        for (const llvm::ValueName &name : *function.getValueSymbolTable())
            __builtin_prefetch(all.emplace_back(&name));
        llvm::SmallVector<const llvm::BasicBlock *, 256> parents;
        parents.reserve(all.size());
        for (const llvm::ValueName *name : all) {
            const auto *instruction = llvm::dyn_cast<llvm::Instruction>(name->getValue());
            parents.push_back(instruction ? instruction->getParent()
                                          : llvm::dyn_cast<llvm::BasicBlock>(name->getValue()));
        }
        for (const auto [name, parent] : llvm::zip(all, parents)) {
            if (!parent)
                continue;
            const std::uint32_t index = indices[*parent];
            body.blocks[index].names += hashOf(*name);
            body.blocks[index].nameHashSum += withSums ? IRHasher::hashOfName(*name) : 0;
            if (!kept[index])
                names[name->getValue()] = name;
        }
    }
};

const BodyState::Entry *BodyRecorder::entryOf(const llvm::BasicBlock &block, const BodyState &body) const {
    const std::uint32_t id = number(ids_.knownId(&block));
    const std::size_t at = id != 0 && id < positions_.size() ? positions_[id] : body.blocks.size();
    return at < body.blocks.size() && body.blocks[at].address == &block ? &body.blocks[at] : nullptr;
}

template <class Line>
void BodyRecorder::addRow(const Line &line, Row row, RecordedBlock &to, Update &update) {
    constexpr bool isInstruction = std::is_same_v<Line, llvm::Instruction>;
    const IRHash irHash = update.hasher.of(line);
    const auto [former, from] = update.formers.lookup(&line);
    const bool isKnown = former && former->variable == row.variable;
    if constexpr (isInstruction)
        if (line.hasName()) {
            const llvm::ValueName *known = update.names.lookup(&line);
            const llvm::ValueName &name = known ? *known : *line.getValueName();
            row.nameHash = hashOf(name);
            row.name =
                isKnown && former->nameHash == row.nameHash ? former->name : tables_.intern(name.getKey());
        }
    row.hash = irHash.hash;
    row.firstOperand = to.operands.size();
    if (isKnown && irHash.provesUnchanged(former->hash)) {
        std::tie(row.id, row.lineTemplate, row.location) =
            std::tie(former->id, former->lineTemplate, former->location);
        llvm::append_range(to.operands, from->operandsOf(*former));
    } else {
        if constexpr (isInstruction) {
            row.id = isKnown ? former->id : ids_.local(&line, &update.state);
            row.location = ids_.annotation(OperandRef::of(line.getDebugLoc().getAsMDNode()));
        } else {
            row.id = isKnown ? former->id : tables_.newId();
        }
        TemplateKeySink key;
        key.word(isInstruction);
        describe(line, key);
        if (!isInstruction && printer_.namesDeadFunction(key.operandRefs)) {
            key.operandRefs = {};
            row.lineTemplate = tables_.intern(printer_.print(line, key.operandRefs));
        } else {
            const auto [cached, isNew] = templates_.try_emplace(key.hash.value());
            if (isNew)
                cached->second = tables_.intern(printer_.print(line, key.operandRefs));
            row.lineTemplate = cached->second;
        }
        for (const OperandRef &operandRef : key.operandRefs.list())
            to.operands.push_back(
                ids_.resolve(operandRef, row.id, update.state.referencedByBody) |
                (operandRef.kind == OperandRef::Kind::Value ? 0 : RecordedBlock::annotationBit));
    }
    row.endOperand = to.operands.size();
    to.rows.push_back(row);
}

void BodyRecorder::read(const llvm::BasicBlock &block, BodyState::Entry &entry, Update &update) {
    entry.recorded = std::make_unique<RecordedBlock>();
    RecordedBlock &to = *entry.recorded;
    to.block = {.id = ids_.local(&block, &update.state), .name = tables_.intern(block.getName())};
    entry.size = block.size();
    to.rows.reserve(entry.size);
    to.operands.reserve(std::size_t{3} * entry.size);
    for (const llvm::Instruction &instruction : block) {
        for (const llvm::DbgRecord &record : instruction.getDbgRecordRange())
            addRow(record, {&record, variableOf(record)}, to, update);
        addRow(instruction, {&instruction}, to, update);
        entry.affectsMemoryFacts |= affectsMemoryFacts(instruction);
    }
    if (const llvm::Instruction *terminator = block.getTerminator())
        to.block.edges = edgesOf(*terminator, tables_, ids_);
    for (const llvm::BasicBlock *predecessor : llvm::predecessors(&block))
        to.block.predecessors.push_back(ids_.local(predecessor));
}

/// Some passes delete an instruction and build the very same one in its place. If that is all that has
/// happened, the new values take over the old ids and the step has changed nothing.
bool BodyRecorder::adoptIfSameText(Update &update, ValueId lastOldId) {
    std::vector<BodyState::Entry> &old = update.state.body.blocks;
    std::vector<BodyState::Entry> &blocks = update.body.blocks;
    if (blocks.size() != old.size() || update.body.size != update.state.body.size)
        return false;
    llvm::DenseMap<std::uint32_t, std::uint32_t> formerly;
    const auto pair = [&](ValueId now, ValueId before) {
        return now == before || (now > lastOldId && formerly.try_emplace(number(now), number(before)).second);
    };
    const auto same = [&](auto now, auto before) {
        const auto id = static_cast<std::uint32_t>(now);
        const auto found = formerly.find(id);
        return (found == formerly.end() ? id : found->second) == static_cast<std::uint32_t>(before);
    };
    const auto sameRows = [&](const Row &now, const Row &before) {
        return sameText(now, before) && pair(now.id, before.id);
    };
    for (const auto [now, before] : llvm::zip(blocks, old))
        if (before.recorded ? !now.recorded || now.recorded->block.name != before.recorded->block.name ||
                                  !pair(now.recorded->block.id, before.recorded->block.id) ||
                                  !std::ranges::equal(now.recorded->rows, before.recorded->rows, sameRows)
                            : now.address != before.address)
            return false;
    for (const std::uint32_t at : update.fresh)
        if (!old[at].recorded ||
            !std::ranges::equal(blocks[at].recorded->block.predecessors, old[at].recorded->block.predecessors,
                                same) ||
            !std::ranges::equal(blocks[at].recorded->operands, old[at].recorded->operands, same))
            return false;

    for (const std::uint32_t at : update.fresh) {
        for (const auto [now, before] : llvm::zip(blocks[at].recorded->rows, old[at].recorded->rows)) {
            if (!now.variable && now.id != before.id)
                ids_.reassign(static_cast<const llvm::Instruction *>(now.address), before.id);
            std::tie(before.address, before.variable, before.hash, before.nameHash) =
                std::tie(now.address, now.variable, now.hash, now.nameHash);
        }
        ids_.reassign(blocks[at].address, old[at].recorded->block.id);
        blocks[at].index = old[at].index;
        blocks[at].recorded = std::move(old[at].recorded);
    }
    return true;
}

void BodyRecorder::send(BodyState::Entry &entry, const Update &update) {
    RecordedBlock &recorded = *entry.recorded;
    recorded.block.instructions.reserve(recorded.rows.size());
    for (Row &row : recorded.rows) {
        const auto [former, from] = update.formers.lookup(row.address);
        if (former && former->id == row.id && sameText(row, *former) &&
            recorded.operandsOf(row) == from->operandsOf(*former)) {
            row.index = former->index;
        } else {
            Instruction instruction{row.id, row.name, row.lineTemplate, row.location,
                                    recorded.operandsOf(row)};
            for (std::uint32_t &operand : instruction.operands)
                operand &= ~RecordedBlock::annotationBit;
            row.index = tables_.add(std::move(instruction));
        }
        recorded.block.instructions.push_back(row.index);
    }
    const std::vector<BodyState::Entry> &old = update.state.body.blocks;
    const std::size_t at = positions_[number(recorded.block.id)];
    entry.index = at < old.size() && old[at].recorded && old[at].recorded->block == recorded.block
                      ? old[at].index
                      : tables_.add(recorded.block);
}

bool BodyRecorder::areUnchanged(llvm::ArrayRef<const llvm::BasicBlock *> blocks,
                                const llvm::Function &function, const GlobalState &state) const {
    const IRHasher hasher(state.freed);
    return IRHasher::ofNames(function) == state.body.names &&
           llvm::all_of(blocks, [&](const llvm::BasicBlock *block) {
               const BodyState::Entry *entry = entryOf(*block, state.body);
               return entry && hasher.of(*block).provesUnchanged(entry->hash);
           });
}

bool BodyRecorder::update(const llvm::Function &function, GlobalState &state, bool readsNames) {
    BodyState &old = state.body;
    const IRHasher hasher(state.freed);
    const llvm::SmallVector<IRHash, 64> hashes = hasher.of(function, old);
    const std::uint64_t allNames = IRHasher::ofNames(function);
    const bool looksSame =
        allNames == old.names &&
        std::ranges::equal(hashes, old.blocks, &IRHash::provesUnchanged, {}, &BodyState::Entry::hash);
    const std::uint64_t sumOfNames =
        looksSame && !readsNames ? old.sumOfNames : IRHasher::sumOfNames(function);
    if (looksSame && sumOfNames == old.sumOfNames) {
        state.freed = llvm::DenseSet<const void *>();
        return false;
    }

    if (old.blocks.empty())
        ids_.prepare(function);
    const ValueId lastOldId = tables_.lastId();
    Update update{state, hasher, {.names = allNames, .sumOfNames = sumOfNames}};
    std::vector<BodyState::Entry> &blocks = update.body.blocks;
    blocks.reserve(hashes.size());
    llvm::SmallVector<BodyState::Entry *, 64> kept;
    std::size_t expected = 0;
    for (const llvm::BasicBlock &block : function) {
        const IRHash &irHash = hashes[blocks.size()];
        blocks.push_back({&block, irHash.hash});
        const auto isExpected = [&] {
            return expected < old.blocks.size() && old.blocks[expected].address == &block;
        };
        if (const BodyState::Entry *found = isExpected() ? nullptr : entryOf(block, old))
            expected = found - old.blocks.data();
        BodyState::Entry *former = isExpected() ? &old.blocks[expected++] : nullptr;
        kept.push_back(former && irHash.provesUnchanged(former->hash) ? former : nullptr);
    }
    update.readNames(function, kept);
    for (std::uint32_t at = 0; at < blocks.size(); ++at) {
        if (kept[at] && kept[at]->names == blocks[at].names) {
            kept[at]->nameHashSum = blocks[at].nameHashSum;
            blocks[at] = std::move(*kept[at]);
        } else {
            update.fresh.push_back(at);
        }
    }
    update.formers.reserve(std::accumulate(
        old.blocks.begin(), old.blocks.end(), 0U,
        [](unsigned sum, const BodyState::Entry &entry) { return sum + (entry.recorded ? entry.size : 0); }));
    for (const BodyState::Entry &entry : old.blocks)
        if (entry.recorded)
            for (const Row &row : entry.recorded->rows)
                if (row.variable || !state.freed.contains(row.address))
                    update.formers[row.address] = {&row, entry.recorded.get()};
    const std::size_t namedBefore = state.referencedByBody.size();
    for (const std::uint32_t at : update.fresh)
        read(llvm::cast<llvm::BasicBlock>(*blocks[at].address), blocks[at], update);
    for (const BodyState::Entry &entry : blocks)
        update.body.size += entry.size;
    if (state.referencedByBody.size() != namedBefore) {
        llvm::sort(state.referencedByBody);
        state.referencedByBody.erase(llvm::unique(state.referencedByBody), state.referencedByBody.end());
    }

    positions_.resize(number(tables_.lastId()) + 1);
    const bool isSame = adoptIfSameText(update, lastOldId);
    if (!isSame)
        for (const std::uint32_t at : update.fresh)
            send(blocks[at], update);
    for (std::uint32_t at = 0; at < blocks.size(); ++at)
        if (at >= old.blocks.size() || old.blocks[at].address != blocks[at].address ||
            old.blocks[at].index != blocks[at].index)
            positions_[number(blocks[at].recorded->block.id)] = at;
    old = std::move(update.body);
    state.freed = llvm::DenseSet<const void *>();
    return !isSame;
}

} // namespace irscope
