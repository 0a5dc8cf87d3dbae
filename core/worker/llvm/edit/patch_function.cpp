#include "worker/llvm/edit/patch_function.h"

#include "worker/llvm/record/describe.h"
#include "worker/llvm/record/recorder.h"

#include <llvm/IR/InstIterator.h>

#include <deque>

namespace irscope {
namespace {

/// Hashes a line so that an edited line and a live line hash alike if they differ only in matched values.
struct MatchingHasher : HashingSink {
    const ValueMatching &matching;

    void placeholder(OperandRef operandRef) {
        const bool isValue = operandRef.kind == OperandRef::Kind::Value;
        const llvm::Value *partner = isValue ? matching.lookup(operandRef.value()) : nullptr;
        pointer(partner ? partner : operandRef.address);
        pointer(isValue ? operandRef.value()->getType() : nullptr);
    }
};

template <class Line>
std::uint64_t hashOf(const Line &line, const ValueMatching &matching) {
    MatchingHasher sink{{}, matching};
    sink.pointer(line.getDebugLoc().getAsMDNode());
    describe(line, sink);
    return sink.hash.value();
}

/// Returns a hash of the function's header that ignores names.
std::uint64_t hashOfHeader(const llvm::Function &function, const ValueMatching &matching) {
    MatchingHasher sink{{}, matching};
    describeBriefly(function, sink);
    sink.word(function.getAlign().has_value());
    sink.pointer(function.getComdat());
    sink.text(function.getSection());
    sink.text(function.getPartition());
    sink.text(function.hasGC() ? llvm::StringRef(function.getGC()) : "");
    describeValue(function.hasPersonalityFn() ? function.getPersonalityFn() : nullptr, sink);
    describeValue(function.hasPrefixData() ? function.getPrefixData() : nullptr, sink);
    describeValue(function.hasPrologueData() ? function.getPrologueData() : nullptr, sink);
    Attachments attachments;
    function.getAllMetadata(attachments);
    describeAttachments(attachments, sink);
    return sink.hash.value();
}

void copyHeader(llvm::Function &edited, llvm::Function &live) {
    live.setLinkage(edited.getLinkage());
    live.copyAttributesFrom(&edited);
    live.setComdat(edited.getComdat());
    if (!edited.hasPersonalityFn())
        live.setPersonalityFn(nullptr);
    if (!edited.hasPrefixData())
        live.setPrefixData(nullptr);
    if (!edited.hasPrologueData())
        live.setPrologueData(nullptr);
    live.clearMetadata();
    live.copyMetadata(&edited, 0);
}

class FunctionPatcher {
public:
    FunctionPatcher(llvm::Function &edited, llvm::Function &live, const ValueMatching &matching,
                    Recorder *recorder)
        : edited_(edited), live_(live), matching_(matching), recorder_(recorder) {}

    void run() {
        const std::vector<llvm::BasicBlock *> removed = unmatchedBlocks(live_, matching_);
        if (hashOfHeader(edited_, matching_) != hashOfHeader(live_, matching_))
            copyHeader(edited_, live_);
        plan();
        redirectUses();
        arrange();
        for (llvm::Instruction *instruction : unused_)
            instruction->dropAllReferences();
        for (llvm::Instruction *instruction : unused_)
            instruction->eraseFromParent();
        for (llvm::BasicBlock *block : removed)
            block->eraseFromParent();
        edited_.eraseFromParent();
        restoreRecordsAndNames();
    }

private:
    struct PlannedInstruction {
        llvm::Instruction *instruction = nullptr;
        std::vector<llvm::DbgRecord *> records; ///< The debug records before the instruction.
    };

    struct PlannedBlock {
        llvm::BasicBlock *block = nullptr;
        std::vector<PlannedInstruction> instructions;
    };

    template <class Kind>
    [[nodiscard]] Kind *partnerOf(const Kind &parsed) const {
        return llvm::cast_or_null<Kind>(matching_.lookup(&parsed));
    }

    /// Removes the edited value's name until the end, since a name clash would add a suffix.
    void takeName(llvm::Value &parsed, llvm::Value &kept) {
        names_.emplace_back(&kept, parsed.getName());
        if (kept.getName() != parsed.getName())
            kept.setName("");
        parsed.setName("");
    }

    /// Decides which values stay. Debug records are detached, or they would move with the wrong instructions.
    void plan() {
        std::map<std::uint64_t, std::deque<llvm::DbgRecord *>> liveRecords;
        for (llvm::Instruction &instruction : llvm::instructions(live_))
            for (llvm::DbgRecord &record : llvm::make_early_inc_range(instruction.getDbgRecordRange())) {
                liveRecords[hashOf(record, matching_)].push_back(&record);
                record.removeFromParent();
            }
        llvm::DenseSet<const llvm::Instruction *> staying;
        for (llvm::BasicBlock &block : edited_) {
            PlannedBlock &planned = blocks_.emplace_back(partnerOf(block) ? partnerOf(block) : &block);
            for (llvm::Instruction &instruction : block) {
                llvm::Instruction *partner = partnerOf(instruction);
                const bool same = partner && hashOf(*partner, matching_) == hashOf(instruction, matching_);
                PlannedInstruction &kept = planned.instructions.emplace_back(same ? partner : &instruction);
                staying.insert(kept.instruction);
                for (llvm::DbgRecord &record : llvm::make_early_inc_range(instruction.getDbgRecordRange())) {
                    std::deque<llvm::DbgRecord *> &alike = liveRecords[hashOf(record, matching_)];
                    record.removeFromParent();
                    kept.records.push_back(alike.empty() ? &record : alike.front());
                    if (!alike.empty()) {
                        alike.pop_front();
                        unusedRecords_.push_back(&record);
                    }
                }
            }
        }
        for (const auto &[hash, records] : liveRecords)
            llvm::append_range(unusedRecords_, records);
        for (llvm::Function *function : {&edited_, &live_})
            for (llvm::Instruction &instruction : llvm::instructions(*function))
                if (!staying.contains(&instruction))
                    unused_.push_back(&instruction);
    }

    void redirectUses() {
        for (auto [argument, partner] : llvm::zip(edited_.args(), live_.args())) {
            takeName(argument, partner);
            argument.replaceAllUsesWith(&partner);
        }
        for (auto [block, planned] : llvm::zip(edited_, blocks_))
            for (auto [instruction, kept] : llvm::zip(block, planned.instructions)) {
                takeName(instruction, *kept.instruction);
                if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
                    for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
                        if (llvm::BasicBlock *partner = partnerOf(*phi->getIncomingBlock(i)))
                            phi->setIncomingBlock(i, partner);
                llvm::Instruction *partner = partnerOf(instruction);
                if (partner == kept.instruction)
                    instruction.replaceAllUsesWith(partner);
                else if (partner)
                    replace(instruction, *partner);
            }
        for (auto [block, planned] : llvm::zip(edited_, blocks_)) {
            takeName(block, *planned.block);
            if (planned.block != &block)
                block.replaceAllUsesWith(planned.block);
        }
    }

    void replace(llvm::Instruction &replacement, llvm::Instruction &old) {
        if (recorder_)
            recorder_->transferId(replacement, old);
        if (replacement.getType() == old.getType())
            old.replaceAllUsesWith(&replacement);
    }

    /// Moves the kept blocks and instructions to the end, in order. The rest stay in front until erased.
    void arrange() {
        for (const PlannedBlock &planned : blocks_) {
            if (planned.block != &live_.back())
                live_.splice(live_.end(), planned.block->getParent(), planned.block->getIterator());
            for (const PlannedInstruction &kept : planned.instructions)
                kept.instruction->moveBefore(*planned.block, planned.block->end());
        }
    }

    void restoreRecordsAndNames() {
        for (const PlannedBlock &planned : blocks_)
            for (const PlannedInstruction &kept : planned.instructions)
                for (llvm::DbgRecord *record : kept.records)
                    planned.block->insertDbgRecordBefore(record, kept.instruction->getIterator());
        for (llvm::DbgRecord *record : unusedRecords_)
            record->deleteRecord();
        for (const auto &[value, name] : names_)
            value->setName(name);
    }

    llvm::Function &edited_;
    llvm::Function &live_;
    const ValueMatching &matching_;
    Recorder *recorder_;
    std::vector<PlannedBlock> blocks_;
    std::vector<llvm::Instruction *> unused_;
    std::vector<llvm::DbgRecord *> unusedRecords_;
    std::vector<std::pair<llvm::Value *, std::string>> names_;
};

} // namespace

Difference compare(const llvm::Function &edited, const llvm::Function &live, const ValueMatching &matching) {
    const auto sameLine = [&](const auto &parsed, const auto &other) {
        return hashOf(parsed, matching) == hashOf(other, matching);
    };
    const auto sameInstruction = [&](const llvm::Instruction &parsed, const llvm::Instruction &other) {
        return matching.lookup(&parsed) == &other && sameLine(parsed, other) &&
               llvm::equal(parsed.getDbgRecordRange(), other.getDbgRecordRange(), sameLine);
    };
    const auto sameBlock = [&](const llvm::BasicBlock &parsed, const llvm::BasicBlock &other) {
        return matching.lookup(&parsed) == &other && llvm::equal(parsed, other, sameInstruction);
    };
    return {.inHeader = hashOfHeader(edited, matching) != hashOfHeader(live, matching),
            .inBody = !llvm::equal(edited, live, sameBlock)};
}

void patchFunction(llvm::Function &edited, llvm::Function &live, const ValueMatching &matching,
                   Recorder *recorder) {
    FunctionPatcher(edited, live, matching, recorder).run();
}

bool isAddressUsedOutside(const llvm::BasicBlock &block) {
    const llvm::BlockAddress *address = llvm::BlockAddress::lookup(&block);
    return address && llvm::any_of(address->users(), [&](const llvm::User *user) {
               const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
               return !instruction || instruction->getFunction() != block.getParent();
           });
}

void discardNames(llvm::Function &function) {
    for (llvm::Argument &argument : function.args())
        argument.setName("");
    for (llvm::BasicBlock &block : function) {
        block.setName("");
        for (llvm::Instruction &instruction : block)
            instruction.setName("");
    }
}

} // namespace irscope
