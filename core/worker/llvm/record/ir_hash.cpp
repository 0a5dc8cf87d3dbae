#include "worker/llvm/record/ir_hash.h"

#include "worker/llvm/internals/ir_members.h"
#include "worker/llvm/record/describe.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/xxhash.h>

namespace irscope {
namespace {

std::size_t bitOf(const void *address) {
    return reinterpret_cast<std::uintptr_t>(address) * 0x9e3779b97f4a7c15 >> 52;
}

std::uint64_t nameHash(const llvm::Value *value, std::uint32_t hashOfText) {
    return Hash().add(value).add(hashOfText).value();
}

} // namespace

/// With `checkFreed`, sets `hasFreedAddress` if it hashes a freed pointer, since addresses are reused.
template <bool checkFreed>
struct IRHasher::Sink : HashingSink {
    static constexpr bool takesAnyAddressAsPlaceholder = true;

    const IRHasher *owner;
    bool hasFreedAddress = false;

    void placeholder(OperandRef operandRef) {
        pointer(operandRef.address);
        if constexpr (checkFreed)
            hasFreedAddress |=
                owner->mayBeFreed_[bitOf(operandRef.address)] && owner->freed_.contains(operandRef.address);
    }

    [[gnu::always_inline]] IRHash of(const llvm::Instruction &instruction) {
        placeholder(OperandRef::of(&instruction));
        word(reinterpret_cast<std::uintptr_t>(instruction.getDebugLoc().getAsMDNode()) |
             instruction.hasName());
        describe(instruction, *this);
        return {hash.value(), hasFreedAddress};
    }

    [[gnu::always_inline]] IRHash of(const llvm::DbgRecord &record) {
        describe(record, *this);
        return {hash.value(), hasFreedAddress};
    }

    IRHash of(const llvm::BasicBlock &block) {
        // A hash for each line lets the processor work on several at once.
        const auto addLine = [this](const auto &line) {
            const IRHash own = Sink{{}, owner}.of(line);
            word(own.hash);
            hasFreedAddress |= own.hasFreedAddress;
        };
        placeholder(OperandRef::of(&block));
        word(block.hasName());
        for (const llvm::BasicBlock *predecessor : llvm::predecessors(&block))
            placeholder(OperandRef::of(predecessor));
        for (const llvm::Instruction &instruction : block) {
            if (instruction.DebugMarker)
                for (const llvm::DbgRecord &record : instruction.getDbgRecordRange()) {
                    pointer(&record);
                    addLine(record);
                }
            addLine(instruction);
        }
        return {hash.value(), hasFreedAddress};
    }
};

IRHasher::IRHasher(const llvm::DenseSet<const void *> &freed) : freed_(freed) {
    for (const void *address : freed)
        mayBeFreed_[bitOf(address)] = true;
}

IRHash IRHasher::of(const llvm::Instruction &instruction) const {
    return Sink<true>{{}, this}.of(instruction);
}

IRHash IRHasher::of(const llvm::DbgRecord &record) const {
    return Sink<true>{{}, this}.of(record);
}

IRHash IRHasher::of(const llvm::BasicBlock &block) const {
    return freed_.empty() ? Sink<false>{{}, this}.of(block) : Sink<true>{{}, this}.of(block);
}

llvm::SmallVector<IRHash, 64> IRHasher::of(const llvm::Function &function, const BodyState &old) const {
    llvm::SmallVector<IRHash, 64> hashes;
    hashes.reserve(old.blocks.size());
    for (const llvm::BasicBlock &block : function) {
        // Operands lie just before their instruction.
        if (const std::size_t ahead = hashes.size() + 1; ahead < old.blocks.size())
            for (const RecordedBlock::Row &row : old.blocks[ahead].recorded->rows) {
                __builtin_prefetch(static_cast<const char *>(row.address) - 64);
                __builtin_prefetch(row.address);
                __builtin_prefetch(static_cast<const char *>(row.address) + 56);
            }
        hashes.push_back(of(block));
    }
    return hashes;
}

/// A function has no symbol table if it was made in a context that discards names, as rustc's and lld's do.
static internals::NameBuckets namesOf(const llvm::Function &function) {
    const llvm::ValueSymbolTable *table = function.getValueSymbolTable();
    return table ? internals::bucketsOf(*table) : internals::NameBuckets();
}

std::uint64_t IRHasher::ofNames(const llvm::Function &function) {
    const auto [names, hashes] = namesOf(function);
    if (names.empty())
        return 0;
    return llvm::xxh3_64bits(
        llvm::ArrayRef(reinterpret_cast<const std::uint8_t *>(names.data()),
                       reinterpret_cast<const std::uint8_t *>(hashes.data() + hashes.size())));
}

std::uint64_t IRHasher::sumOfNames(const llvm::Function &function) {
    const auto [names, hashes] = namesOf(function);
    const llvm::ValueName unused(0, nullptr);
    std::uint64_t sum = 0;
    for (std::size_t bucket = 0; bucket < names.size(); ++bucket) {
        const llvm::StringMapEntryBase *name = names[bucket];
        // Multiplies instead of branching, since the branch would be unpredictable.
        const bool isInUse = (name != nullptr) != (name == llvm::StringMapImpl::getTombstoneVal());
        const std::array<const llvm::StringMapEntryBase *, 2> entries = {&unused, name};
        sum += nameHash(static_cast<const llvm::ValueName *>(entries[isInUse])->getValue(), hashes[bucket]) *
               isInUse;
    }
    return sum;
}

std::uint64_t IRHasher::hashOfName(const llvm::ValueName &name) {
    return nameHash(name.getValue(), llvm::StringMapImpl::hash(name.getKey()));
}

} // namespace irscope
