#include "engine/llvm/record/body.h"

#include "engine/llvm/record/describe.h"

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

std::vector<Edge> edgesOf(const llvm::Instruction &terminator, Tables &tables, Identities &identities) {
    std::vector<Edge> edges(terminator.getNumSuccessors());
    llvm::SmallVector<std::uint32_t> weights;
    if (terminator.hasMetadataOtherThanDebugLoc())
        llvm::extractBranchWeights(terminator.getMetadata(llvm::LLVMContext::MD_prof), weights);
    const double total =
        weights.size() == edges.size() ? std::accumulate(weights.begin(), weights.end(), 0.0) : 0;
    for (unsigned slot = 0; slot < edges.size(); ++slot)
        edges[slot] = {.target = identities.local(terminator.getSuccessor(slot)),
                       .kind = kindOfEdge(terminator, slot),
                       .probability = total > 0 ? static_cast<float>(weights[slot] / total) : -1};
    if (const auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator))
        for (const auto &option : choice->cases())
            edges[option.getSuccessorIndex()].value =
                tables.intern(llvm::toString(option.getCaseValue()->getValue(), 10, /*Signed=*/true));
    return edges;
}

bool sameWording(const Body::Row &a, const Body::Row &b) {
    return a.shape == b.shape && a.name == b.name && a.location == b.location;
}

/// A fingerprint that notices when it is given an address that has been freed, and so may now be something
/// else's.
struct WaryFingerprint : HashingSink {
    const llvm::DenseSet<const void *> &freed;
    bool &tainted;

    void hole(Filler filler) {
        pointer(filler.address);
        tainted |= !freed.empty() && freed.contains(filler.address);
    }
};

std::uint64_t hashOf(const llvm::ValueName &name) {
    return Hash().add(name.getValue()).add(std::string_view(name.getKey())).value();
}

/// For each block, a hash of its own name and those in it.
llvm::DenseMap<const llvm::Value *, std::uint64_t> namesByBlock(const llvm::Function &function,
                                                                std::size_t blocks) {
    llvm::DenseMap<const llvm::Value *, std::uint64_t> hashes(blocks);
    for (const llvm::ValueName &name : *function.getValueSymbolTable()) {
        const auto *instruction = llvm::dyn_cast<llvm::Instruction>(name.getValue());
        hashes[instruction ? instruction->getParent() : name.getValue()] += hashOf(name);
    }
    return hashes;
}

std::pair<const void *, const void *> addressOf(const llvm::DbgRecord &record) {
    const auto arguments = argumentsOf(record);
    return {&record, arguments[arguments.size() > 2]};
}

/// Takes over the rows of a block that has not changed.
void copyRows(const llvm::BasicBlock &block, llvm::ArrayRef<Body::Row> rows, const Body &old, Body &body) {
    if (!old.debugRows.empty()) {
        std::uint32_t row = body.rows.size();
        for (const llvm::Instruction &instruction : block) {
            for (const llvm::DbgRecord &record : instruction.getDbgRecordRange())
                body.debugRows[addressOf(record)] = row++;
            ++row;
        }
    }
    for (Body::Row row : rows) {
        const llvm::ArrayRef<std::uint32_t> operands = old.operandsOf(row);
        row.firstOperand = body.operands.size();
        body.operands.insert(body.operands.end(), operands.begin(), operands.end());
        row.endOperand = body.operands.size();
        body.rows.push_back(row);
        body.size += row.value != nullptr;
    }
}

} // namespace

BodyPrint fingerprintBody(const llvm::Function &function, const Part &part) {
    BodyPrint result;
    Hash whole;
    // Asking each value for its name takes a look-up in a table of all the names there are.
    for (const llvm::ValueName &name : *function.getValueSymbolTable())
        whole.add(hashOf(name));
    for (const llvm::BasicBlock &block : function) {
        bool tainted = false;
        WaryFingerprint print{{}, part.freed, tainted};
        print.hole(Filler::of(&block));
        for (const llvm::BasicBlock *predecessor : llvm::predecessors(&block))
            print.hole(Filler::of(predecessor));
        for (const llvm::Instruction &instruction : block) {
            // A hash for each instruction lets the processor work on several at once.
            WaryFingerprint own{{}, part.freed, tainted};
            for (const llvm::DbgRecord &record : instruction.getDbgRecordRange())
                describe(record, own);
            own.hole(Filler::of(&instruction));
            own.pointer(instruction.getDebugLoc().getAsMDNode());
            describe(instruction, own);
            print.word(own.hash.value());
        }
        whole.add(print.hash.value());
        result.blocks.push_back({print.hash.value(), tainted});
    }
    result.whole = whole.value();
    return result;
}

template <class Line>
void BodyRecorder::addRow(const Line &line, Body::Row row, Body &body, Part &part) {
    ShapeKey key;
    key.word(std::is_same_v<Line, llvm::DbgRecord>);
    describe(line, key);
    const auto [cached, isNew] = shapes_.try_emplace(key.hash.value());
    if (isNew)
        cached->second = tables_.intern(printer_.print(line, key.fillers));
    row.shape = cached->second;
    row.firstOperand = body.operands.size();
    for (const Filler &filler : key.fillers.list())
        body.operands.push_back(identities_.resolve(filler, row.id, part.namedByBody) |
                                (filler.kind == Filler::Kind::Value ? 0 : Body::annotationBit));
    row.endOperand = body.operands.size();
    body.rows.push_back(row);
}

std::shared_ptr<Block> BodyRecorder::readBlock(const llvm::BasicBlock &block, ValueId id, Body &body,
                                               Part &part) {
    const Body &old = part.body;
    auto result = std::make_shared<Block>(Block{.id = id, .name = tables_.intern(block.getName())});
    for (const llvm::Instruction &instruction : block) {
        for (const llvm::DbgRecord &record : instruction.getDbgRecordRange()) {
            const auto known = old.debugRows.find(addressOf(record));
            body.debugRows[addressOf(record)] = body.rows.size();
            addRow(record,
                   {.id = known == old.debugRows.end() ? tables_.newId() : old.rows[known->second].id}, body,
                   part);
        }
        addRow(instruction,
               {&instruction,
                identities_.local(&instruction, &part),
                tables_.intern(instruction.getName()),
                {},
                identities_.annotation(Filler::of(instruction.getDebugLoc().getAsMDNode()))},
               body, part);
        ++body.size;
    }
    if (const llvm::Instruction *terminator = block.getTerminator())
        result->edges = edgesOf(*terminator, tables_, identities_);
    for (const llvm::BasicBlock *predecessor : llvm::predecessors(&block))
        result->predecessors.push_back(identities_.local(predecessor));
    return result;
}

Body BodyRecorder::read(const llvm::Function &function, const BodyPrint &print, Part &part) {
    const Body &old = part.body;
    Body body;
    body.rows.reserve(old.rows.size());
    body.operands.reserve(old.operands.size());
    body.blocks.reserve(print.blocks.size());
    const auto names = namesByBlock(function, print.blocks.size());
    for (const llvm::BasicBlock &block : function) {
        const BodyPrint::OfBlock &own = print.blocks[body.blocks.size()];
        const ValueId id = identities_.local(&block, &part);
        const std::size_t at = number(id) < positions_.size() ? positions_[number(id)] : old.blocks.size();
        Body::Run run{.value = &block, .print = own.hash + names.lookup(&block)};
        run.reused = !own.tainted && at < old.blocks.size() && old.blocks[at].block->id == id &&
                     old.blocks[at].print == run.print;
        if (run.reused) {
            const std::uint32_t first = at == 0 ? 0 : old.blocks[at - 1].endRow;
            copyRows(block, llvm::ArrayRef(old.rows).slice(first, old.blocks[at].endRow - first), old, body);
            run.block = old.blocks[at].block;
            run.index = old.blocks[at].index;
        } else {
            run.block = readBlock(block, id, body, part);
        }
        run.endRow = body.rows.size();
        body.blocks.push_back(std::move(run));
    }
    llvm::sort(part.namedByBody);
    part.namedByBody.erase(llvm::unique(part.namedByBody), part.namedByBody.end());
    return body;
}

/// Some passes delete an instruction and build the very same one in its place. If that is all that has
/// happened, the new values take over the old ids and the step has changed nothing.
bool BodyRecorder::adoptIfSameText(Body &body, Body &old, ValueId lastOldId) {
    if (body.rows.size() != old.rows.size() || body.blocks.size() != old.blocks.size())
        return false;
    llvm::DenseMap<std::uint32_t, std::uint32_t> formerly;
    const auto pair = [&](ValueId now, ValueId before) {
        return now == before || (now > lastOldId && formerly.try_emplace(number(now), number(before)).second);
    };
    const auto same = [&](auto now, auto before) {
        const auto id = static_cast<std::uint32_t>(now);
        return formerly.lookup_or(id, id) == static_cast<std::uint32_t>(before);
    };
    for (const auto [now, before] : llvm::zip(body.rows, old.rows))
        if (!sameWording(now, before) || !pair(now.id, before.id))
            return false;
    for (const auto [now, before] : llvm::zip(body.blocks, old.blocks))
        if (now.endRow != before.endRow || now.block->name != before.block->name ||
            !pair(now.block->id, before.block->id))
            return false;
    for (const auto [now, before] : llvm::zip(body.blocks, old.blocks))
        if (!std::ranges::equal(now.block->predecessors, before.block->predecessors, same))
            return false;
    if (!std::ranges::equal(body.operands, old.operands, same))
        return false;

    for (const auto [now, before] : llvm::zip(body.rows, old.rows))
        if (now.value && now.id != before.id)
            identities_.reassign(now.value, before.id);
    for (const auto [now, before] : llvm::zip(body.blocks, old.blocks))
        if (now.block->id != before.block->id)
            identities_.reassign(now.value, before.block->id);
    for (const auto [now, before] : llvm::zip(body.blocks, old.blocks))
        before.print = now.print;
    old.debugRows = std::move(body.debugRows);
    return true;
}

void BodyRecorder::send(Body &body, const Body &old) {
    positions_.resize(number(tables_.lastId()) + 1);
    const auto indexOf = [&](const Body::Row &row, std::uint32_t at) {
        if (at < old.rows.size() && old.rows[at].id == row.id && sameWording(row, old.rows[at]) &&
            body.operandsOf(row) == old.operandsOf(old.rows[at]))
            return old.rows[at].index;
        Instruction instruction{row.id, row.name, row.shape, row.location, body.operandsOf(row)};
        for (std::uint32_t &operand : instruction.operands)
            operand &= ~Body::annotationBit;
        return tables_.add(std::move(instruction));
    };
    for (std::uint32_t i = 0, place = 0; i < body.blocks.size(); ++i) {
        Body::Run &run = body.blocks[i];
        for (; place < run.endRow; ++place) {
            Body::Row &row = body.rows[place];
            const std::uint32_t at = std::exchange(positions_[number(row.id)], place);
            if (!run.reused)
                row.index = run.block->instructions.emplace_back(indexOf(row, at));
        }
        const std::uint32_t at = std::exchange(positions_[number(run.block->id)], i);
        if (!run.reused)
            run.index = at < old.blocks.size() && *old.blocks[at].block == *run.block
                            ? old.blocks[at].index
                            : tables_.add(*run.block);
    }
}

void BodyRecorder::update(const llvm::Function &function, const BodyPrint &print, Part &part) {
    const ValueId lastOldId = tables_.lastId();
    Body body = read(function, print, part);
    part.freed = llvm::DenseSet<const void *>();
    if (adoptIfSameText(body, part.body, lastOldId))
        return;
    send(body, part.body);
    part.body = std::move(body);
}

} // namespace irscope
