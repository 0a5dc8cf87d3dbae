#include "worker/llvm/edit/patch_function.h"

#include "worker/llvm/record/describe.h"
#include "worker/llvm/record/recorder.h"

#include <llvm/IR/InstIterator.h>

#include <deque>

namespace irscope {
namespace {

/// Equal for a line of the draft and a live one that say the same of the same values.
struct PairedPrint : HashingSink {
    const ValueMatching &pairing;

    void hole(OperandRef operandRef) {
        const bool isValue = operandRef.kind == OperandRef::Kind::Value;
        const llvm::Value *partner = isValue ? pairing.lookup(operandRef.value()) : nullptr;
        pointer(partner ? partner : operandRef.address);
        pointer(isValue ? operandRef.value()->getType() : nullptr);
    }
};

template <class Line>
std::uint64_t printOf(const Line &line, const ValueMatching &pairing) {
    PairedPrint print{{}, pairing};
    print.pointer(line.getDebugLoc().getAsMDNode());
    describe(line, print);
    return print.hash.value();
}

/// Equal for two functions whose headers differ only in names.
std::uint64_t printOfHeader(const llvm::Function &function, const ValueMatching &pairing) {
    PairedPrint print{{}, pairing};
    describeBriefly(function, print);
    print.word(function.getAlign().has_value());
    print.pointer(function.getComdat());
    print.text(function.getSection());
    print.text(function.getPartition());
    print.text(function.hasGC() ? llvm::StringRef(function.getGC()) : "");
    describeValue(function.hasPersonalityFn() ? function.getPersonalityFn() : nullptr, print);
    describeValue(function.hasPrefixData() ? function.getPrefixData() : nullptr, print);
    describeValue(function.hasPrologueData() ? function.getPrologueData() : nullptr, print);
    Attachments attachments;
    function.getAllMetadata(attachments);
    describeAttachments(attachments, print);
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

class FunctionPatcher {
public:
    FunctionPatcher(llvm::Function &draft, llvm::Function &live, const ValueMatching &pairing,
                    Recorder *recorder)
        : draft_(draft), live_(live), pairing_(pairing), recorder_(recorder) {}

    void run() {
        const std::vector<llvm::BasicBlock *> lost = unmatchedBlocks(live_, pairing_);
        if (printOfHeader(draft_, pairing_) != printOfHeader(live_, pairing_))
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
            recorder_->transferId(heir, old);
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
    const ValueMatching &pairing_;
    Recorder *recorder_;
    std::vector<Section> sections_;
    std::vector<llvm::Instruction *> spare_;
    std::vector<llvm::DbgRecord *> spareRecords_;
    std::vector<std::pair<llvm::Value *, std::string>> names_;
};

} // namespace

Difference compare(const llvm::Function &draft, const llvm::Function &live, const ValueMatching &pairing) {
    const auto sameLine = [&](const auto &parsed, const auto &other) {
        return printOf(parsed, pairing) == printOf(other, pairing);
    };
    const auto sameInstruction = [&](const llvm::Instruction &parsed, const llvm::Instruction &other) {
        return pairing.lookup(&parsed) == &other && sameLine(parsed, other) &&
               llvm::equal(parsed.getDbgRecordRange(), other.getDbgRecordRange(), sameLine);
    };
    const auto sameBlock = [&](const llvm::BasicBlock &parsed, const llvm::BasicBlock &other) {
        return pairing.lookup(&parsed) == &other && llvm::equal(parsed, other, sameInstruction);
    };
    return {.inHeader = printOfHeader(draft, pairing) != printOfHeader(live, pairing),
            .inBody = !llvm::equal(draft, live, sameBlock)};
}

void patchFunction(llvm::Function &draft, llvm::Function &live, const ValueMatching &pairing,
                   Recorder *recorder) {
    FunctionPatcher(draft, live, pairing, recorder).run();
}

bool isAddressUsedOutside(const llvm::BasicBlock &block) {
    const llvm::BlockAddress *address = llvm::BlockAddress::lookup(&block);
    return address && llvm::any_of(address->users(), [&](const llvm::User *user) {
               const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
               return !instruction || instruction->getFunction() != block.getParent();
           });
}

} // namespace irscope
