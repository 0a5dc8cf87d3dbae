#include "worker/llvm/record/resource_members.h"

#include "llvm_versions/ir.h"
#include "passes/resources/dxil.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Operator.h>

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
    /// An access with an index must start in an array, or else there are none.
    [[nodiscard]] std::vector<std::uint32_t> membersIn(std::uint64_t begin, std::uint64_t end,
                                                       bool hasIndex) const {
        std::vector<std::uint32_t> found;
        for (const Leaf &leaf : leaves_)
            if (leaf.begin < end && begin < leaf.end && (!hasIndex || leaf.isArray))
                found.push_back(leaf.member);
        return found;
    }

    std::vector<Resource::Member> members;

private:
    struct Leaf {
        std::uint32_t member = 0;
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
        bool isArray = false;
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
                leaves_.push_back({index, start + offset, size == 0 ? UINT64_MAX : start + offset + size,
                                   part->isArrayTy()});
        }
    }

    const llvm::DataLayout &layout_;
    std::vector<Leaf> leaves_;
};

/// Where a pointer points in the struct that a resource holds, or holds an array of.
struct Offset {
    std::uint64_t bytes = 0;
    bool hasIndex = false; ///< True if a variable index steps through something smaller than the struct.
};

std::optional<Offset> offsetIn(const llvm::Value *pointer, llvm::Type &contents,
                               const llvm::DataLayout &layout) {
    llvm::Type *element = &contents;
    while (element->isArrayTy())
        element = element->getArrayElementType();
    const std::uint64_t size = layout.getTypeAllocSize(element);
    const bool isRepeated = contents.isArrayTy() && size > 0;
    Offset offset;
    // Unreachable code can hold a cycle of these.
    for (int steps = 0; steps < 32; ++steps) {
        const auto *step = llvm::dyn_cast<llvm::GEPOperator>(pointer->stripPointerCasts());
        if (!step)
            break;
        llvm::APInt constant(layout.getIndexSizeInBits(step->getPointerAddressSpace()), 0);
        versions::IndexScales scales;
        if (!step->collectOffset(layout, constant.getBitWidth(), scales, constant) || constant.isNegative())
            return std::nullopt;
        offset.bytes += constant.getLimitedValue();
        for (const auto &[index, scale] : scales)
            offset.hasIndex |= !isRepeated || scale.urem(size) != 0;
        pointer = step->getPointerOperand();
    }
    const llvm::Value *base = pointer->stripPointerCasts();
    if (auto *record = llvm::dyn_cast<llvm::StructType>(&contents); record && isGetPointer(*base)) {
        const auto *member =
            llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(base)->getArgOperand(1));
        if (!member || member->uge(record->getNumElements()))
            return std::nullopt;
        offset.bytes += layout.getStructLayout(record)->getElementOffset(member->getZExtValue());
    } else if (!isGetPointer(*base) && !dxil::forwardsHandle(*base) &&
               !llvm::isa<llvm::GlobalVariable>(base)) {
        return std::nullopt;
    }
    if (isRepeated)
        offset.bytes %= size;
    return offset;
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
            pointer && !tree.members.empty() ? offsetIn(pointer, *resource.contents, layout) : std::nullopt;
        const std::vector<std::uint32_t> members =
            offset ? tree.membersIn(
                         offset->bytes,
                         offset->bytes +
                             layout.getTypeStoreSize(versions::accessedTypeOf(*access)).getKnownMinValue(),
                         offset->hasIndex)
                   : std::vector<std::uint32_t>();
        if (members.empty())
            return {Resource::whole};
        used.insert(members.begin(), members.end());
    }
    return {used.begin(), used.end()};
}

} // namespace irscope
