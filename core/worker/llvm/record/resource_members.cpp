#include "worker/llvm/record/resource_members.h"

#include "passes/resources/dxil.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

#include <set>

namespace irscope {
namespace {

class MemberLayout {
public:
    MemberLayout(llvm::Type *type, const llvm::DataLayout &layout) : layout_(layout) {
        if (type)
            add(type, 0, 0, false);
    }

    /// Returns the innermost members that hold any of these bytes of the struct.
    [[nodiscard]] std::vector<std::uint32_t> membersIn(std::uint64_t begin, std::uint64_t end) const {
        std::vector<std::uint32_t> found;
        for (const Leaf &leaf : leaves_)
            if (leaf.begin < end && begin < leaf.end)
                found.push_back(leaf.member);
        return found;
    }

    std::vector<Resource::Member> members;

private:
    struct Leaf {
        std::uint32_t member = 0;
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    void add(llvm::Type *type, std::uint32_t depth, std::uint64_t start, bool isInArray) {
        while (type->isArrayTy())
            type = type->getArrayElementType();
        auto *record = llvm::dyn_cast<llvm::StructType>(type);
        if (!record || !record->isSized() || record->isScalableTy() ||
            (depth > 0 && members.size() + record->getNumElements() > Resource::maxMembers))
            return;
        for (const auto &[i, part] : llvm::enumerate(record->elements())) {
            const std::uint64_t offset = layout_.getStructLayout(record)->getElementOffset(i);
            const auto index = std::uint32_t(members.size());
            members.push_back({std::to_string(i), textOf(*part), std::int64_t(offset), depth});
            add(part, depth + 1, start + offset, isInArray || part->isArrayTy());
            // An array without a length reaches to the end of the buffer.
            const std::uint64_t size = layout_.getTypeAllocSize(part);
            if (!isInArray && (part->isArrayTy() || members.size() == index + 1))
                leaves_.push_back({index, start + offset, size == 0 ? UINT64_MAX : start + offset + size});
        }
    }

    const llvm::DataLayout &layout_;
    std::vector<Leaf> leaves_;
};

/// Returns the offset of a pointer in the struct that a resource holds, or holds an array of.
std::optional<std::uint64_t> offsetIn(const llvm::Value &pointer, llvm::Type &contents,
                                      const llvm::DataLayout &layout) {
    llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer.getType()), 0);
    const llvm::Value *base =
        pointer.stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
    auto *record = llvm::dyn_cast<llvm::StructType>(&contents);
    if (isGetPointer(*base) && record) {
        const auto *member =
            llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(base)->getArgOperand(1));
        if (!member || member->uge(record->getNumElements()))
            return std::nullopt;
        return layout.getStructLayout(record)->getElementOffset(member->getZExtValue()) +
               offset.getLimitedValue();
    }
    const bool isElement = isGetPointer(*base) || dxil::forwardsHandle(*base);
    if (isElement || (llvm::isa<llvm::GlobalVariable>(base) && record))
        return offset.getLimitedValue();
    return std::nullopt;
}

} // namespace

std::string textOf(const llvm::Type &type) {
    // An unnamed struct would be printed as its address.
    if (const auto *record = llvm::dyn_cast<llvm::StructType>(&type);
        record && !record->isLiteral() && !record->hasName())
        return "struct";
    if (type.isArrayTy())
        return "[" + std::to_string(type.getArrayNumElements()) + " x " +
               textOf(*type.getArrayElementType()) + "]";
    std::string text;
    llvm::raw_string_ostream stream(text);
    type.print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
    return text;
}

std::vector<Resource::Member> membersOf(llvm::Type *type, const llvm::DataLayout &layout) {
    return MemberLayout(type, layout).members;
}

std::vector<std::uint32_t> usedMembers(const IrResource &resource, const Accesses &accesses,
                                       const llvm::DataLayout &layout) {
    const MemberLayout tree(resource.contents, layout);
    std::set<std::uint32_t> used;
    for (const llvm::Instruction *access : llvm::concat<const llvm::Instruction *const>(
             accesses.reads, accesses.writes, accesses.atomics, accesses.escapes)) {
        const llvm::Value *pointer =
            accesses.escapes.empty() ? llvm::getLoadStorePointerOperand(access) : nullptr;
        const auto offset =
            pointer && !tree.members.empty() ? offsetIn(*pointer, *resource.contents, layout) : std::nullopt;
        const std::vector<std::uint32_t> members =
            offset ? tree.membersIn(
                         *offset,
                         *offset + layout.getTypeStoreSize(llvm::getLoadStoreType(access)).getKnownMinValue())
                   : std::vector<std::uint32_t>();
        if (members.empty())
            return {Resource::whole};
        used.insert(members.begin(), members.end());
    }
    return {used.begin(), used.end()};
}

} // namespace irscope
