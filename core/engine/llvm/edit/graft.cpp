#include "engine/llvm/edit/graft.h"

#include "engine/llvm/record/describe.h"
#include "engine/llvm/record/recorder.h"

#include <llvm/IR/InstIterator.h>

#include <deque>

namespace irscope {
namespace {

/// Equal for a line of the draft and a live one that say the same of the same values.
struct PairedPrint : HashingSink {
    const Pairing &pairing;

    void hole(Filler filler) {
        const bool isValue = filler.kind == Filler::Kind::Value;
        const llvm::Value *partner = isValue ? pairing.lookup(filler.value()) : nullptr;
        pointer(partner ? partner : filler.address);
        pointer(isValue ? filler.value()->getType() : nullptr);
    }
};

template <class Line>
std::uint64_t printOf(const Line &line, const Pairing &pairing) {
    PairedPrint print{{}, pairing};
    print.pointer(line.getDebugLoc().getAsMDNode());
    describe(line, print);
    return print.hash.value();
}

/// Of its header, and of which objects it is made in which order.
std::uint64_t makeUpOf(const llvm::Function &function) {
    Fingerprint print;
    describe(static_cast<const llvm::GlobalValue &>(function), print);
    for (const llvm::BasicBlock &block : function) {
        print.pointer(&block);
        for (const llvm::Instruction &instruction : block) {
            for (const llvm::DbgRecord &record : instruction.getDbgRecordRange())
                print.pointer(&record);
            print.pointer(&instruction);
        }
    }
    return print.hash.value();
}

void copyHeader(llvm::Function &draft, llvm::Function &live) {
    live.setLinkage(draft.getLinkage());
    live.copyAttributesFrom(&draft);
    live.setComdat(draft.getComdat());
    if (!draft.hasPersonalityFn())
        live.setPersonalityFn(nullptr);
    if (!draft.hasPrefixData())
        live.setPrefixData(nullptr);
    if (!draft.hasPrologueData())
        live.setPrologueData(nullptr);
    live.clearMetadata();
    live.copyMetadata(&draft, 0);
}

class Graft {
public:
    Graft(llvm::Function &draft, llvm::Function &live, const Pairing &pairing, Recorder *recorder)
        : draft_(draft), live_(live), pairing_(pairing), recorder_(recorder) {}

    void run() {
        const std::vector<llvm::BasicBlock *> lost = lostBlocks(live_, pairing_);
        copyHeader(draft_, live_);
        plan();
        redirectUses();
        arrange();
        for (llvm::Instruction *instruction : spare_)
            instruction->dropAllReferences();
        for (llvm::Instruction *instruction : spare_)
            instruction->eraseFromParent();
        for (llvm::BasicBlock *block : lost)
            block->eraseFromParent();
        draft_.eraseFromParent();
        restoreRecordsAndNames();
    }

private:
    struct Row {
        llvm::Instruction *instruction = nullptr;
        std::vector<llvm::DbgRecord *> records; ///< Those that stand before it.
    };

    struct Section {
        llvm::BasicBlock *block = nullptr;
        std::vector<Row> rows;
    };

    template <class Kind>
    [[nodiscard]] Kind *partnerOf(const Kind &parsed) const {
        return llvm::cast_or_null<Kind>(pairing_.lookup(&parsed));
    }

    /// The draft's names are taken off until the end, since a clash would add a suffix.
    void takeName(llvm::Value &parsed, llvm::Value &bearer) {
        names_.emplace_back(&bearer, parsed.getName());
        if (bearer.getName() != parsed.getName())
            bearer.setName("");
        parsed.setName("");
    }

    /// Decides what stays. Debug records are taken out, as they would follow the wrong instructions around.
    void plan() {
        std::map<std::uint64_t, std::deque<llvm::DbgRecord *>> liveRecords;
        for (llvm::Instruction &instruction : llvm::instructions(live_))
            for (llvm::DbgRecord &record : llvm::make_early_inc_range(instruction.getDbgRecordRange())) {
                liveRecords[printOf(record, pairing_)].push_back(&record);
                record.removeFromParent();
            }
        llvm::DenseSet<const llvm::Instruction *> staying;
        for (llvm::BasicBlock &block : draft_) {
            Section &section = sections_.emplace_back(partnerOf(block) ? partnerOf(block) : &block);
            for (llvm::Instruction &instruction : block) {
                llvm::Instruction *partner = partnerOf(instruction);
                const bool same = partner && printOf(*partner, pairing_) == printOf(instruction, pairing_);
                Row &row = section.rows.emplace_back(same ? partner : &instruction);
                staying.insert(row.instruction);
                for (llvm::DbgRecord &record : llvm::make_early_inc_range(instruction.getDbgRecordRange())) {
                    std::deque<llvm::DbgRecord *> &alike = liveRecords[printOf(record, pairing_)];
                    record.removeFromParent();
                    row.records.push_back(alike.empty() ? &record : alike.front());
                    if (!alike.empty()) {
                        alike.pop_front();
                        spareRecords_.push_back(&record);
                    }
                }
            }
        }
        for (const auto &[print, records] : liveRecords)
            llvm::append_range(spareRecords_, records);
        for (llvm::Function *function : {&draft_, &live_})
            for (llvm::Instruction &instruction : llvm::instructions(*function))
                if (!staying.contains(&instruction))
                    spare_.push_back(&instruction);
    }

    void redirectUses() {
        for (auto [argument, partner] : llvm::zip(draft_.args(), live_.args())) {
            takeName(argument, partner);
            argument.replaceAllUsesWith(&partner);
        }
        for (auto [block, section] : llvm::zip(draft_, sections_))
            for (auto [instruction, row] : llvm::zip(block, section.rows)) {
                takeName(instruction, *row.instruction);
                if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
                    for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
                        if (llvm::BasicBlock *partner = partnerOf(*phi->getIncomingBlock(i)))
                            phi->setIncomingBlock(i, partner);
                llvm::Instruction *partner = partnerOf(instruction);
                if (partner == row.instruction)
                    instruction.replaceAllUsesWith(partner);
                else if (partner)
                    succeed(instruction, *partner);
            }
        for (auto [block, section] : llvm::zip(draft_, sections_)) {
            takeName(block, *section.block);
            if (section.block != &block)
                block.replaceAllUsesWith(section.block);
        }
    }

    void succeed(llvm::Instruction &heir, llvm::Instruction &old) {
        if (recorder_)
            recorder_->inherit(heir, old);
        if (heir.getType() == old.getType())
            old.replaceAllUsesWith(&heir);
    }

    /// What is not moved to the end stays in front, until it is erased.
    void arrange() {
        for (const Section &section : sections_) {
            if (section.block != &live_.back())
                live_.splice(live_.end(), section.block->getParent(), section.block->getIterator());
            for (const Row &row : section.rows)
                row.instruction->moveBefore(*section.block, section.block->end());
        }
    }

    void restoreRecordsAndNames() {
        for (const Section &section : sections_)
            for (const Row &row : section.rows)
                for (llvm::DbgRecord *record : row.records)
                    section.block->insertDbgRecordBefore(record, row.instruction->getIterator());
        for (llvm::DbgRecord *record : spareRecords_)
            record->deleteRecord();
        for (const auto &[value, name] : names_)
            value->setName(name);
    }

    llvm::Function &draft_;
    llvm::Function &live_;
    const Pairing &pairing_;
    Recorder *recorder_;
    std::vector<Section> sections_;
    std::vector<llvm::Instruction *> spare_;
    std::vector<llvm::DbgRecord *> spareRecords_;
    std::vector<std::pair<llvm::Value *, std::string>> names_;
};

} // namespace

bool graft(llvm::Function &draft, llvm::Function &live, const Pairing &pairing, Recorder *recorder) {
    // All that is new was made before anything is freed, so no address can mislead.
    const std::uint64_t before = makeUpOf(live);
    Graft(draft, live, pairing, recorder).run();
    return makeUpOf(live) != before;
}

bool isAddressUsedOutside(const llvm::BasicBlock &block) {
    const llvm::BlockAddress *address = llvm::BlockAddress::lookup(&block);
    return address && llvm::any_of(address->users(), [&](const llvm::User *user) {
               const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
               return !instruction || instruction->getFunction() != block.getParent();
           });
}

} // namespace irscope
