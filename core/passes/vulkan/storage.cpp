#include "passes/resources/functions.h"
#include "passes/resources/resource.h"
#include "passes/types/aggregates.h"
#include "passes/types/arithmetic.h"
#include "passes/types/legal_types.h"
#include "passes/vulkan/addresses.h"

#include <llvm/ADT/StringSet.h>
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

/// Returns true if Vulkan accepts the type. Host-visible memory limits narrow members and strides.
bool isDeclarable(Type *type, bool hostVisible) {
    if (!type->isAggregateType())
        return holdsOnlyNumbers(type) && LegalTypes{true}.has(type) &&
               type->getScalarSizeInBits() >= (hostVisible ? 32 : 8);
    if (const auto *record = dyn_cast<StructType>(type);
        record && (record->isPacked() || record->isEmptyTy()))
        return false;
    if (type->isArrayTy()) {
        const auto *vector = dyn_cast<FixedVectorType>(type->getArrayElementType());
        if (type->getArrayNumElements() == 0 || (hostVisible && vector && vector->getNumElements() == 3))
            return false;
    }
    return all_of(type->subtypes(), [&](Type *part) { return isDeclarable(part, hostVisible); });
}

/// Rewrites one buffer or variable, with all its accesses.
class ObjectRewriter {
public:
    ObjectRewriter(Value &root, std::vector<MemoryAccess> accesses, const Remarks &remarks)
        : root_(root), accesses_(std::move(accesses)), remarks_(remarks), first_(*accesses_[0].instruction),
          layout_(first_.getDataLayout()), builder_(root.getContext()), fetch_(dyn_cast<CallInst>(&root)),
          global_(dyn_cast<GlobalVariable>(&root)) {}

    void rewrite(StringSet<> &bufferNames) {
        const unsigned from = global_ ? global_->getAddressSpace() : 0;
        isShared_ = fetch_ || from == space::workgroup;
        isWritten_ = any_of(accesses_, [](const MemoryAccess &each) {
            return !isa<LoadInst>(each.instruction) || each.instruction->isAtomic();
        });
        for (MemoryAccess &access : accesses_)
            useAlignment(access);
        chooseType(fetch_ || from == space::pushConstant);
        if (const std::string problem = fetch_    ? declareBuffer(bufferNames)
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
        const auto *atomic = dyn_cast<AtomicRMWInst>(access.instruction);
        const Align stated = atomic ? atomic->getAlign() : getLoadStoreAlignment(access.instruction);
        const auto unit = int64_t(
            std::min<uint64_t>(stated.value(), PowerOf2Ceil(sizeOf(access.instruction->getAccessType()))));
        if (access.offset.stride() % unit == 0)
            return;
        builder_.SetInsertPoint(access.instruction);
        access.offset = {0, {{builder_.CreateLShr(access.offset.build(builder_, 1), Log2_64(unit)), unit}}};
    }

    [[nodiscard]] int64_t sizeOf(Type *type) const { return int64_t(layout_.getTypeStoreSize(type)); }

    void chooseType(bool hostVisible) {
        type_ = fetch_    ? bufferContents(*fetch_->getType())
                : global_ ? global_->getValueType()
                          : cast<AllocaInst>(root_).getAllocatedType();
        Type *checked = type_;
        if (fetch_ && type_->isArrayTy()) {
            checked = type_->getArrayElementType();
            if (const auto *vector = dyn_cast<FixedVectorType>(checked);
                vector && vector->getNumElements() == 3)
                checked = FixedVectorType::get(vector->getElementType(), 4);
            type_ = ArrayType::get(checked, 0);
        } else if (hostVisible && !type_->isStructTy()) {
            type_ = StructType::get(type_);
        }
        const auto *slot = dyn_cast<AllocaInst>(&root_);
        asWords_ = !isDeclarable(checked, hostVisible) || (slot && slot->isArrayAllocation()) ||
                   !all_of(accesses_, [&](const MemoryAccess &access) { return followsType(access); });
        if (asWords_)
            remarks_.passed(first_, "Words",
                            formatv("holds {0} as 32-bit words: {1}", name(),
                                    isDeclarable(checked, hostVisible)
                                        ? "not every access lands on one of its members"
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

    std::string declareBuffer(StringSet<> &bufferNames) {
        const auto *old = cast<TargetExtType>(fetch_->getType());
        if (old->getNumIntParameters() != 2 || old->getIntParameter(0) != storageBufferClass)
            return name() + " is no storage buffer, and only those are supported";
        if (asWords_)
            type_ = ArrayType::get(builder_.getInt32Ty(), 0);
        handleType_ = TargetExtType::get(old->getContext(), old->getName(), {type_},
                                         {storageBufferClass, old->getIntParameter(1) || isWritten_});
        // The back end merges buffers that have the same name.
        const std::string given = resourceOf(root_)->name;
        std::string text = given.empty() ? "buffer" : given;
        while (!bufferNames.insert(text).second)
            text += "." + std::to_string(bufferNames.size());
        fetchOperands_.assign(fetch_->arg_begin(), fetch_->arg_end());
        if (text != given)
            fetchOperands_.back() = builder_.CreateGlobalString(text, "name." + text, 0, first_.getModule());
        return {};
    }

    std::string declareGlobal() {
        const unsigned from = global_->getAddressSpace();
        const bool isPushed = from == space::pushConstant;
        if (isPushed && isWritten_)
            return "push constants cannot be written";
        if (!isPushed && !isShared_ && !global_->hasInitializer())
            return name() + " is not defined in this module";
        const unsigned to = isPushed || isShared_ ? from : space::perInvocation;
        if (to != from && isWritten_ && !global_->hasLocalLinkage())
            return name() + " is written and visible outside the module, but has no binding";
        if (to != from && isWritten_)
            remarks_.passed(first_, "Private", "gives each invocation its own copy of " + name());

        GlobalVariable *variable = asWords_ ? copyAsWords(*global_, to) : global_;
        if (!variable)
            return "the initial value of " + name() + " is not made of plain numbers";
        Constant *initial = variable->hasInitializer() ? variable->getInitializer() : nullptr;
        if (initial && initial->needsRelocation())
            return "the initial value of " + name() + " is not made of plain numbers";
        if (isShared_ && initial && !isa<UndefValue>(initial))
            return "workgroup memory such as " + name() + " cannot have an initial value";
        if (asWords_)
            type_ = isPushed ? StructType::get(variable->getValueType()) : variable->getValueType();
        auto *fresh =
            new GlobalVariable(*global_->getParent(), type_, false,
                               isPushed ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
                               isPushed    ? nullptr
                               : isShared_ ? UndefValue::get(type_)
                                           : initial,
                               "", global_, GlobalValue::NotThreadLocal, to, isPushed);
        fresh->takeName(variable);
        if (isPushed)
            fresh->setVisibility(GlobalValue::HiddenVisibility);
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
                handle = entry.CreateIntrinsic(handleType_, Intrinsic::spv_resource_handlefrombinding,
                                               fetchOperands_, {}, resourceOf(root_)->name);
            }
            pointer = elementPointer(builder_, handle, path.front());
            type = GetElementPtrInst::getTypeAtIndex(type, path.front());
            path.erase(path.begin());
        }
        if (path.empty())
            return {pointer, found};
        // Never folded: the back end needs to see the indices even when all are zero.
        path.insert(path.begin(), builder_.getInt32(0));
        return {builder_.Insert(GetElementPtrInst::Create(type, pointer, path)), found};
    }

    /// Builds a load if `value` is null, else a store. So do the `transfer` functions below.
    Value *transfer(const Offset &offset, Type *type, Value *value) {
        const bool isWhole =
            asWords_ ? sizeOf(type) == 4 && isAligned(offset, 4) : descend(offset, type, nullptr) != nullptr;
        if (isWhole) {
            const auto [pointer, found] = pointerTo(offset, type);
            if (value)
                return builder_.CreateStore(builder_.CreateBitCast(value, found), pointer, isVolatile_);
            return builder_.CreateBitCast(builder_.CreateLoad(found, pointer, isVolatile_), type);
        }
        if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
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
        Value *result = size < 4 && isAligned(offset, size) ? transferWithinWord(offset, bits, value)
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
        value = builder_.CreateShl(builder_.CreateZExt(builder_.CreateFreeze(value), word), shift);
        if (!isShared_)
            return transfer(
                start, word,
                builder_.CreateOr(builder_.CreateAnd(transfer(start, word, nullptr), kept), value));
        // Other invocations may be writing the word's other bytes.
        update(start, AtomicRMWInst::And, kept);
        return update(start, AtomicRMWInst::Or, value);
    }

    Value *update(const Offset &offset, AtomicRMWInst::BinOp operation, Value *value) {
        if (!isShared_) {
            Value *old = transfer(offset, value->getType(), nullptr);
            transfer(offset, value->getType(), buildAtomicRMWValue(operation, builder_, old, value));
            return old;
        }
        return builder_.CreateAtomicRMW(
            operation, pointerTo(offset, value->getType()).first, value, Align(4), AtomicOrdering::Monotonic,
            root_.getContext().getOrInsertSyncScopeID(fetch_ ? "device" : "workgroup"));
    }

    bool rewrite(const MemoryAccess &access) {
        Instruction &old = *access.instruction;
        builder_.SetInsertPoint(&old);
        isVolatile_ = old.isVolatile();
        Value *result = nullptr;
        if (const auto *atomic = dyn_cast<AtomicRMWInst>(&old)) {
            if (!isAligned(access.offset, 4)) {
                remarks_.refuse(old, "an atomic access must be aligned");
                return false;
            }
            result = update(access.offset, atomic->getOperation(), old.getOperand(1));
        } else {
            result = transfer(access.offset, old.getAccessType(),
                              isa<StoreInst>(old) ? old.getOperand(0) : nullptr);
        }
        replaceInstruction(old, result);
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
    bool isVolatile_ = false; ///< True if the access being rewritten is volatile.
    Type *type_ = nullptr;
    Value *base_ = nullptr;
    Type *handleType_ = nullptr;
    SmallVector<Value *> fetchOperands_;
    DenseMap<Function *, Value *> handles_;
};

} // namespace

void rewriteAccesses(const ObjectTable &objects, ArrayRef<MemoryAccess> accesses, const Remarks &remarks) {
    std::vector<std::vector<MemoryAccess>> byObject(objects.roots().size());
    for (const MemoryAccess &access : accesses)
        byObject[access.object].push_back(access);
    StringSet<> bufferNames;
    for (const auto [root, own] : zip_equal(objects.roots(), byObject))
        if (!own.empty())
            ObjectRewriter(*root, std::move(own), remarks).rewrite(bufferNames);
}

} // namespace irscope
