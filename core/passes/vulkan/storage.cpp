#include "passes/resources/functions.h"
#include "passes/resources/interface.h"
#include "passes/resources/resource.h"
#include "passes/types/aggregates.h"
#include "passes/types/arithmetic.h"
#include "passes/types/legal_types.h"
#include "passes/vulkan/addresses.h"

#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <numeric>

using namespace llvm;

namespace irscope {
namespace {

Offset plus(Offset offset, int64_t bytes) {
    offset.constant += bytes;
    return offset;
}

int64_t remainderOf(const Offset &offset, int64_t size) {
    return offset.constant - divideFloorSigned(offset.constant, size) * size;
}

Align alignmentOf(const Instruction &access) {
    if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&access))
        return swap->getAlign();
    const auto *update = dyn_cast<AtomicRMWInst>(&access);
    return update ? update->getAlign() : getLoadStoreAlignment(&access);
}

/// Returns true if Vulkan accepts the type. Host-visible memory limits strides.
bool isDeclarable(Type *type, bool hostVisible, unsigned leastBits) {
    if (!type->isAggregateType())
        return holdsOnlyNumbers(type) && LegalTypes{true}.has(type) &&
               type->getScalarSizeInBits() >= leastBits;
    if (const auto *record = dyn_cast<StructType>(type);
        record && (record->isPacked() || record->isEmptyTy()))
        return false;
    if (type->isArrayTy()) {
        const auto *vector = dyn_cast<FixedVectorType>(type->getArrayElementType());
        if (type->getArrayNumElements() == 0 || (hostVisible && vector && vector->getNumElements() == 3))
            return false;
    }
    return all_of(type->subtypes(), [&](Type *part) { return isDeclarable(part, hostVisible, leastBits); });
}

/// Returns one array for an array of arrays. An index into it then needs no division by the rows' length.
Type *flattened(Type *type) {
    if (!type->isArrayTy() || !type->getArrayElementType()->isArrayTy())
        return type;
    Type *row = flattened(type->getArrayElementType());
    return ArrayType::get(row->getArrayElementType(),
                          row->getArrayNumElements() * type->getArrayNumElements());
}

/// Rewrites one buffer or variable, with all its accesses.
class ObjectRewriter {
public:
    ObjectRewriter(Value &root, std::vector<MemoryAccess> accesses, const Remarks &remarks)
        : root_(root), accesses_(std::move(accesses)), remarks_(remarks), first_(*accesses_[0].instruction),
          layout_(first_.getDataLayout()), builder_(root.getContext()), fetch_(dyn_cast<CallInst>(&root)),
          global_(dyn_cast<GlobalVariable>(&root)) {}

    void rewrite(unsigned narrowestBits) {
        const unsigned from = global_ ? global_->getAddressSpace() : 0;
        isShared_ = fetch_ || from == space::workgroup;
        isWritten_ = any_of(accesses_, [](const MemoryAccess &each) {
            return !isa<LoadInst>(each.instruction) || each.instruction->isAtomic();
        });
        for (MemoryAccess &access : accesses_)
            useAlignment(access);
        // Narrow push constants would need a further device feature, so they are read as words.
        if (from == space::pushConstant)
            chooseType(true, 32);
        else
            chooseType(fetch_ != nullptr, fetch_ ? narrowestBits : 8);
        if (const std::string problem = fetch_    ? declareBuffer()
                                        : global_ ? declareGlobal()
                                                  : declareSlot();
            !problem.empty())
            return remarks_.refuse(first_, problem);
        for (const MemoryAccess &access : accesses_)
            if (!rewrite(access))
                return;
    }

private:
    /// Infers a stride from the alignment, since the optimiser's byte offsets hide that elements are whole.
    void useAlignment(MemoryAccess &access) {
        const Align stated = alignmentOf(*access.instruction);
        const auto unit = int64_t(
            std::min<uint64_t>(stated.value(), PowerOf2Ceil(sizeOf(access.instruction->getAccessType()))));
        if (access.offset.stride() % unit == 0)
            return;
        builder_.SetInsertPoint(access.instruction);
        access.offset = {0, {{builder_.CreateLShr(access.offset.build(builder_, 1), Log2_64(unit)), unit}}};
    }

    [[nodiscard]] int64_t sizeOf(Type *type) const { return int64_t(layout_.getTypeStoreSize(type)); }

    /// Returns the largest size, up to 8 bytes, of which the access touches only whole, aligned units.
    [[nodiscard]] int64_t granularityOf(const MemoryAccess &access) const {
        return std::gcd(std::gcd(int64_t{8}, sizeOf(access.instruction->getAccessType())),
                        std::gcd(access.offset.stride(), access.offset.constant));
    }

    /// Returns the size of the integers that hold an object whose own type will not do.
    [[nodiscard]] int64_t chooseUnit(int64_t finest, unsigned narrowestBits) const {
        const auto isAtomic = [](const MemoryAccess &each) { return each.instruction->isAtomic(); };
        const auto isWide = [](const MemoryAccess &each) {
            return each.instruction->getAccessType()->getScalarSizeInBits() == 64;
        };
        const auto storesPartOfWord = [&](const MemoryAccess &each) {
            return isa<StoreInst>(each.instruction) && granularityOf(each) < 4;
        };
        if (!isShared_)
            return 4;
        if (any_of(accesses_, isAtomic))
            return finest == 8 && all_of(accesses_, isWide) ? 8 : 4;
        // Another invocation could see half of a volatile access that is made in parts.
        if (any_of(accesses_, [&](const MemoryAccess &each) {
                return each.instruction->isVolatile() && granularityOf(each) > finest;
            }))
            return 4;
        return any_of(accesses_, storesPartOfWord) && 8 * finest >= narrowestBits ? finest : 4;
    }

    void chooseType(bool hostVisible, unsigned narrowestBits) {
        type_ = fetch_    ? bufferContents(*fetch_->getType())
                : global_ ? global_->getValueType()
                          : cast<AllocaInst>(root_).getAllocatedType();
        if (!fetch_ && (!global_ || (isShared_ && !specializedLengthOf(*global_))))
            type_ = flattened(type_);
        Type *checked = type_;
        if ((fetch_ && type_->isArrayTy()) || (global_ && specializedLengthOf(*global_))) {
            checked = type_->getArrayElementType();
            if (const auto *vector = dyn_cast<FixedVectorType>(checked);
                vector && vector->getNumElements() == 3)
                checked = FixedVectorType::get(vector->getElementType(), 4);
            type_ = ArrayType::get(checked, 0);
        } else if (hostVisible && !type_->isStructTy()) {
            type_ = StructType::get(type_);
        }
        const auto *slot = dyn_cast<AllocaInst>(&root_);
        int64_t finest = 8;
        for (const MemoryAccess &access : accesses_)
            finest = std::min(finest, granularityOf(access));
        // Narrow members of a buffer need a device feature, which accesses of whole words can do without.
        const bool fits = isDeclarable(checked, hostVisible, hostVisible && finest >= 4 ? 32 : narrowestBits);
        asWords_ = !fits || (slot && slot->isArrayAllocation()) ||
                   !all_of(accesses_, [&](const MemoryAccess &access) { return followsType(access); });
        if (!asWords_)
            return;
        unit_ = chooseUnit(finest, narrowestBits);
        remarks_.passed(first_, "Words",
                        formatv("holds {0} as {1}-bit words: {2}", name(), 8 * unit_,
                                fits ? "not every access lands on one of its members"
                                     : "Vulkan does not take its type there"));
    }

    [[nodiscard]] std::string name() const {
        return fetch_ ? "the buffer " + resourceOf(root_)->name : ValueNames()(root_);
    }

    bool followsType(const MemoryAccess &access) {
        Type *type = access.instruction->getAccessType();
        const Type *found = descend(access.offset, type, nullptr);
        if (access.instruction->isAtomic())
            return found == type;
        const auto *vector = dyn_cast<FixedVectorType>(type);
        return found || (vector && all_of(seq(vector->getNumElements()), [&](unsigned lane) {
                             Type *element = vector->getElementType();
                             return descend(plus(access.offset, lane * sizeOf(element)), element, nullptr);
                         }));
    }

    /// Returns the scalar or vector type at the offset that has the size of `wanted`, or null. With `path`,
    /// also builds the GEP indices that lead there.
    Type *descend(Offset offset, Type *wanted, SmallVectorImpl<Value *> *path) {
        Type *type = type_;
        while (type->isAggregateType() || sizeOf(type) != sizeOf(wanted)) {
            if (auto *record = dyn_cast<StructType>(type)) {
                const StructLayout &members = *layout_.getStructLayout(record);
                if ((!offset.terms.empty() && record->getNumElements() > 1) ||
                    uint64_t(offset.constant) >= members.getSizeInBytes())
                    return nullptr;
                const unsigned member = members.getElementContainingOffset(offset.constant);
                offset.constant -= int64_t(members.getElementOffset(member));
                type = record->getElementType(member);
                if (path)
                    path->push_back(builder_.getInt32(member));
                continue;
            }
            const auto *vector = dyn_cast<FixedVectorType>(type);
            if (vector ? !offset.terms.empty() || offset.constant < 0 || offset.constant >= sizeOf(type)
                       : !type->isArrayTy())
                return nullptr;
            type = type->getContainedType(0);
            const auto size = int64_t(layout_.getTypeAllocSize(type));
            const int64_t unit = std::gcd(offset.stride(), size);
            Offset within{remainderOf(offset, unit)};
            Value *index = path ? offset.build(builder_, unit) : nullptr;
            if (unit != size) {
                Value *perElement = builder_.getInt32(size / unit);
                within.terms.push_back({path ? builder_.CreateURem(index, perElement) : nullptr, unit});
                index = path ? builder_.CreateUDiv(index, perElement) : nullptr;
            }
            if (path)
                path->push_back(index);
            offset = within;
        }
        return offset.constant == 0 && offset.terms.empty() ? type : nullptr;
    }

    std::string declareBuffer() {
        const auto *old = cast<TargetExtType>(fetch_->getType());
        if (old->getNumIntParameters() != 2 || old->getIntParameter(0) != storageBufferClass)
            return name() + " is no storage buffer, and only those are supported";
        if (asWords_)
            type_ = ArrayType::get(builder_.getIntNTy(8 * unit_), 0);
        handleType_ = TargetExtType::get(old->getContext(), old->getName(), {type_},
                                         {storageBufferClass, old->getIntParameter(1) || isWritten_});
        return {};
    }

    std::string declareGlobal() {
        const unsigned from = global_->getAddressSpace();
        const bool isPushed = from == space::pushConstant;
        if (isShared_)
            return declareShared();
        if (isPushed && isWritten_)
            return "push constants cannot be written";
        if (!isPushed && !global_->hasInitializer())
            return name() + " is not defined in this module";
        const unsigned to = isPushed ? from : space::perInvocation;
        if (to != from && isWritten_ && !global_->hasLocalLinkage())
            return name() + " is written and visible outside the module, but has no binding";
        if (to != from && isWritten_)
            remarks_.passed(first_, "Private", "gives each invocation its own copy of " + name());

        GlobalVariable *variable = asWords_ ? copyAsWords(*global_, to) : global_;
        Constant *initial = variable && variable->hasInitializer() ? variable->getInitializer() : nullptr;
        if (!variable || (initial && initial->needsRelocation()))
            return "the initial value of " + name() + " is not made of plain numbers";
        if (asWords_)
            type_ = isPushed ? StructType::get(variable->getValueType()) : variable->getValueType();
        auto *fresh = new GlobalVariable(
            *global_->getParent(), type_, false,
            isPushed ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
            isPushed ? nullptr : initial, "", global_, GlobalValue::NotThreadLocal, to, isPushed);
        fresh->takeName(variable);
        if (isPushed)
            fresh->setVisibility(GlobalValue::HiddenVisibility);
        base_ = fresh;
        return {};
    }

    std::string declareShared() {
        if (global_->hasInitializer() && !isa<UndefValue>(global_->getInitializer()))
            return "workgroup memory such as " + name() + " cannot have an initial value";
        const std::optional<SpecializedLength> length = specializedLengthOf(*global_);
        if (asWords_)
            type_ = ArrayType::get(
                builder_.getIntNTy(8 * unit_),
                length ? 0 : std::max<uint64_t>(1, divideCeil(layout_.getTypeAllocSize(type_), unit_)));
        auto *fresh = new GlobalVariable(*global_->getParent(), type_, false,
                                         length ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
                                         length ? nullptr : UndefValue::get(type_), "", global_,
                                         GlobalValue::NotThreadLocal, space::workgroup);
        fresh->takeName(global_);
        if (length)
            setSpecializedLength(*fresh, *length);
        base_ = fresh;
        return {};
    }

    std::string declareSlot() {
        auto &slot = cast<AllocaInst>(root_);
        const auto size = slot.getAllocationSize(layout_);
        if (!size)
            return "the size of " + name() + " is not a constant";
        if (asWords_)
            type_ = ArrayType::get(builder_.getInt32Ty(), std::max<uint64_t>(1, divideCeil(*size, 4)));
        builder_.SetInsertPoint(slot.getFunction()->getEntryBlock().begin());
        base_ = builder_.CreateAlloca(type_, 0, nullptr);
        base_->takeName(&slot);
        return {};
    }

    /// Builds the pointer to the member at the offset, and returns it with the member's type.
    std::pair<Value *, Type *> pointerTo(const Offset &offset, Type *wanted) {
        SmallVector<Value *> path;
        Type *found = descend(offset, wanted, &path);
        Value *pointer = base_;
        Type *type = type_;
        if (fetch_) {
            Value *&handle = handles_[builder_.GetInsertBlock()->getParent()];
            if (!handle) {
                IRBuilder<> entry(builder_.getContext());
                moveToEntry(entry, *builder_.GetInsertBlock()->getParent());
                handle =
                    entry.CreateIntrinsic(handleType_, Intrinsic::spv_resource_handlefrombinding,
                                          SmallVector<Value *>(fetch_->args()), {}, resourceOf(root_)->name);
            }
            pointer = elementPointer(builder_, handle, path.front());
            type = GetElementPtrInst::getTypeAtIndex(type, path.front());
            path.erase(path.begin());
        }
        if (path.empty())
            return {pointer, found};
        // Never folded: the emitter needs to see the indices even when all are zero.
        path.insert(path.begin(), builder_.getInt32(0));
        return {builder_.Insert(GetElementPtrInst::Create(type, pointer, path)), found};
    }

    /// Builds a load if `value` is null, else a store. So do the `transfer` functions below.
    Value *transfer(const Offset &offset, Type *type, Value *value) {
        const bool isWhole = asWords_ ? sizeOf(type) == unit_ && isAligned(offset, unit_)
                                      : descend(offset, type, nullptr) != nullptr;
        if (isWhole) {
            const auto [pointer, found] = pointerTo(offset, type);
            if (value)
                return builder_.CreateStore(builder_.CreateBitCast(value, found), pointer, isVolatile_);
            return builder_.CreateBitCast(builder_.CreateLoad(found, pointer, isVolatile_), type);
        }
        // Two lanes in one 16-bit word are moved together, as an integer.
        if (const auto *vector = dyn_cast<FixedVectorType>(type);
            vector && (unit_ != 2 || !type->isIntOrIntVectorTy(8))) {
            Type *element = vector->getElementType();
            Value *result = PoisonValue::get(type);
            for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
                Value *part =
                    transfer(plus(offset, lane * sizeOf(element)), element,
                             value ? builder_.CreateExtractElement(value, builder_.getInt32(lane)) : nullptr);
                result = value ? part : builder_.CreateInsertElement(result, part, builder_.getInt32(lane));
            }
            return result;
        }
        const int64_t size = sizeOf(type);
        Type *bits = builder_.getIntNTy(8 * size);
        value = value ? builder_.CreateBitCast(value, bits) : nullptr;
        Value *result = size < unit_ && isAligned(offset, size) ? transferWithinWord(offset, bits, value)
                                                                : transferHalves(offset, bits, value);
        return value ? result : builder_.CreateBitCast(result, type);
    }

    static bool isAligned(const Offset &offset, int64_t size) {
        return offset.stride() % size == 0 && offset.constant % size == 0;
    }

    Value *transferHalves(const Offset &offset, Type *type, Value *value) {
        const unsigned bits = type->getIntegerBitWidth() / 2;
        Type *half = builder_.getIntNTy(bits);
        Value *low = transfer(offset, half, value ? builder_.CreateTrunc(value, half) : nullptr);
        Value *high =
            transfer(plus(offset, bits / 8), half,
                     value ? builder_.CreateTrunc(builder_.CreateLShr(value, bits), half) : nullptr);
        if (value)
            return high;
        high = builder_.CreateShl(builder_.CreateZExt(high, type), bits);
        return builder_.CreateOr(high, builder_.CreateZExt(low, type));
    }

    Value *transferWithinWord(const Offset &offset, Type *type, Value *value) {
        Type *word = builder_.getInt32Ty();
        Offset start = plus(offset, -remainderOf(offset, 4));
        Value *shift = builder_.getInt32(8 * remainderOf(offset, 4));
        if (offset.stride() % 4 != 0) {
            Value *bytes = offset.build(builder_, 1);
            start = {0, {{builder_.CreateLShr(bytes, 2), 4}}};
            shift = builder_.CreateShl(builder_.CreateAnd(bytes, 3), 3);
        }
        if (!value)
            return builder_.CreateTrunc(builder_.CreateLShr(transfer(start, word, nullptr), shift), type);
        Value *kept = builder_.CreateNot(
            builder_.CreateShl(builder_.getInt32(cast<IntegerType>(type)->getBitMask()), shift));
        // An undefined byte must not spoil its neighbours.
        value = builder_.CreateFreeze(builder_.CreateZExt(value, word));
        value = builder_.CreateShl(builder_.CreateAnd(value, cast<IntegerType>(type)->getBitMask()), shift);
        if (!isShared_)
            return transfer(
                start, word,
                builder_.CreateOr(builder_.CreateAnd(transfer(start, word, nullptr), kept), value));
        // Other invocations may be writing the word's other bytes.
        update(start, AtomicRMWInst::And, kept);
        return update(start, AtomicRMWInst::Or, value);
    }

    Value *update(const Offset &offset, AtomicRMWInst::BinOp operation, Value *value) {
        return builder_.CreateAtomicRMW(
            operation, pointerTo(offset, value->getType()).first, value, Align(4), AtomicOrdering::Monotonic,
            root_.getContext().getOrInsertSyncScopeID(fetch_ ? "device" : "workgroup"));
    }

    bool rewrite(const MemoryAccess &access) {
        Instruction &old = *access.instruction;
        builder_.SetInsertPoint(&old);
        isVolatile_ = old.isVolatile();
        if (old.isAtomic())
            return rewriteAtomic(old, access.offset);
        replaceInstruction(old, transfer(access.offset, old.getAccessType(),
                                         isa<StoreInst>(old) ? old.getOperand(0) : nullptr));
        return true;
    }

    bool rewriteAtomic(Instruction &atomic, const Offset &offset) {
        Type *type = atomic.getAccessType();
        if (asWords_ && (sizeOf(type) != unit_ || !isAligned(offset, unit_))) {
            remarks_.refuse(atomic, isAligned(offset, sizeOf(type))
                                        ? "a 64-bit atomic needs memory that is declared as 64-bit integers, "
                                          "or only accessed 64 bits at a time"
                                        : "an atomic access must be aligned");
            return false;
        }
        atomic.setOperand(isa<StoreInst>(atomic) ? 1 : 0, pointerTo(offset, type).first);
        // Vulkan has no atomics on memory that one invocation owns.
        if (isShared_)
            return true;
        if (auto *update = dyn_cast<AtomicRMWInst>(&atomic))
            lowerAtomicRMWInst(update);
        else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic))
            lowerAtomicCmpXchgInst(swap);
        else if (auto *load = dyn_cast<LoadInst>(&atomic))
            load->setAtomic(AtomicOrdering::NotAtomic);
        else
            cast<StoreInst>(atomic).setAtomic(AtomicOrdering::NotAtomic);
        return true;
    }

    Value &root_;
    std::vector<MemoryAccess> accesses_;
    const Remarks &remarks_;
    Instruction &first_; ///< The first access, for messages. Rewriting erases it.
    const DataLayout &layout_;
    IRBuilder<> builder_;
    CallInst *fetch_;
    GlobalVariable *global_;

    bool isShared_ = false;
    bool isWritten_ = false;
    bool asWords_ = false;
    int64_t unit_ = 4;        ///< The size of a word, in bytes.
    bool isVolatile_ = false; ///< True if the access being rewritten is volatile.
    Type *type_ = nullptr;
    Value *base_ = nullptr;
    Type *handleType_ = nullptr;
    DenseMap<Function *, Value *> handles_;
};

} // namespace

void rewriteAccesses(const ObjectTable &objects, ArrayRef<MemoryAccess> accesses, unsigned narrowestBits,
                     const Remarks &remarks) {
    std::vector<std::vector<MemoryAccess>> byObject(objects.roots().size());
    for (const MemoryAccess &access : accesses)
        byObject[access.object].push_back(access);
    for (const auto [root, own] : zip_equal(objects.roots(), byObject))
        if (!own.empty())
            ObjectRewriter(*root, std::move(own), remarks).rewrite(narrowestBits);
}

} // namespace irscope
