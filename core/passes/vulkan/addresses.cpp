#include "passes/vulkan/addresses.h"

#include "passes/resources/resource.h"
#include "passes/types/arithmetic.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <numeric>
#include <set>

using namespace llvm;

namespace irscope {
namespace {

/// The object number of a null pointer. It is -1 as an `i32`.
constexpr unsigned noObject = ~0U;

bool isAddress(const Value *value) {
    return value->getType()->isPointerTy() || bufferContents(*value->getType());
}

bool isRoot(const Value *value) {
    const auto *call = dyn_cast<IntrinsicInst>(value);
    return isa<AllocaInst, GlobalVariable>(value) ||
           (call && call->getIntrinsicID() == Intrinsic::spv_resource_handlefrombinding &&
            all_of(call->args(), IsaPred<Constant>));
}

/// Clang writes a null pointer as a cast from the generic address space.
bool isNull(const Value *value) {
    return isa<ConstantPointerNull>(value->stripPointerCasts());
}

Value *accessedPointer(Instruction &instruction) {
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction.getOperand(0)
                                                              : getLoadStorePointerOperand(&instruction);
}

void addTerm(Offset &offset, Value *count, int64_t unit) {
    using namespace PatternMatch;
    Value *inner = nullptr;
    uint64_t by = 0;
    if (const auto *constant = dyn_cast<ConstantInt>(count))
        offset.constant += int64_t(uint64_t(constant->getSExtValue()) * unit);
    else if (unit < INT16_MAX && match(count, m_NSWShl(m_Value(inner), m_ConstantInt(by))) && by < 16)
        addTerm(offset, inner, unit << by);
    else if (unit < INT16_MAX && match(count, m_NSWMul(m_Value(inner), m_ConstantInt(by))) && by < INT8_MAX)
        addTerm(offset, inner, unit * int64_t(by));
    else if (unit != 0)
        offset.terms.push_back({count, unit});
}

/// Returns the offset that the instruction adds to its first operand, if that is all it does.
std::optional<Offset> stepOf(Instruction &instruction) {
    const DataLayout &layout = instruction.getDataLayout();
    Offset step;
    if (const auto *gep = dyn_cast<GetElementPtrInst>(&instruction)) {
        const unsigned bits = layout.getIndexTypeSizeInBits(gep->getType());
        SmallMapVector<Value *, APInt, 4> terms;
        APInt constant(bits, 0);
        if (!gep->collectOffset(layout, bits, terms, constant))
            return std::nullopt;
        step.constant = constant.getSExtValue();
        for (const auto &[count, unit] : terms)
            addTerm(step, count, unit.getSExtValue());
    } else if (isGetPointer(instruction)) {
        Type *contents = bufferContents(*instruction.getOperand(0)->getType());
        const auto *member = dyn_cast<ConstantInt>(instruction.getOperand(1));
        if (isa_and_nonnull<ArrayType>(contents))
            addTerm(step, instruction.getOperand(1),
                    layout.getTypeAllocSize(contents->getArrayElementType()));
        else if (auto *record = dyn_cast_or_null<StructType>(contents);
                 record && member && record->indexValid(member))
            step.constant = layout.getStructLayout(record)->getElementOffset(member->getZExtValue());
        else
            return std::nullopt;
    } else if (!isa<AddrSpaceCastInst, BitCastInst, FreezeInst>(instruction)) {
        return std::nullopt;
    }
    return step;
}

struct Address {
    /// A DenseSet, which SetVector uses by default, reserves the key `noObject`.
    SetVector<unsigned, SmallVector<unsigned, 2>, std::set<unsigned>> objects;
    int64_t unit = 0; ///< Divides every offset that the pointer can have.
    Value *selector = nullptr;
    Offset offset;
};

class AddressResolver {
public:
    AddressResolver(Function &function, ObjectTable &objects, const Remarks &remarks)
        : objects_(objects), remarks_(remarks), builder_(function.getContext()) {
        for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
            append_range(order_, make_pointer_range(*block));
    }

    void run(std::vector<MemoryAccess> &accesses) {
        if (!all_of(order_, [&](Instruction *instruction) { return check(*instruction); }))
            return;
        const auto pointers = to_vector(make_filter_range(order_, isAddress));
        findObjects(pointers);
        for (Instruction *pointer : pointers)
            buildNumbers(*pointer);
        for (Instruction *pointer : pointers)
            if (auto *phi = dyn_cast<PHINode>(pointer))
                completePhi(*phi);

        // The table of addresses is keyed by instructions, so none is erased before the end.
        for (Instruction *instruction : order_)
            if (isa<ICmpInst, PtrToIntInst>(instruction) && isAddress(instruction->getOperand(0)))
                replaced_[instruction] = asNumber(*instruction);
            else if (Value *pointer = accessedPointer(*instruction))
                resolve(*instruction, addressOf(pointer), accesses);
        for (const auto &[old, value] : replaced_)
            replaceInstruction(*cast<Instruction>(old), value);
    }

private:
    bool check(Instruction &instruction) {
        const char *reason = nullptr;
        const bool isFollowed = isa<PHINode, SelectInst>(instruction) || stepOf(instruction);
        if (isRoot(&instruction))
            return true;
        if (isAddress(&instruction) && !isFollowed)
            reason = isa<LoadInst>(instruction) ? "Vulkan cannot keep a pointer in memory"
                     : isa<IntToPtrInst>(instruction)
                         ? "Vulkan cannot make a pointer from a number"
                         : "it is not known which buffer or variable this points into";
        for (const Use &use : instruction.operands()) {
            const auto *call = dyn_cast<CallBase>(&instruction);
            if (reason || !isAddress(use) || (call && call->isCallee(&use)))
                continue;
            if (isa<StoreInst, AtomicRMWInst>(instruction) &&
                use.getOperandNo() == (isa<StoreInst>(instruction) ? 0 : 1))
                reason = "Vulkan cannot keep a pointer in memory";
            else if (!isa<Instruction, GlobalVariable, UndefValue>(use) && !isNull(use))
                reason = "it is not known which buffer or variable its operand points into";
            else if (isa<PtrToIntInst>(instruction) && !instruction.getType()->isIntegerTy(64) &&
                     !all_of(instruction.users(), IsaPred<SubOperator>))
                reason = "a pointer has no address under Vulkan";
            else if (!isFollowed && !accessedPointer(instruction) &&
                     !isa<ICmpInst, PtrToIntInst>(instruction))
                reason = "Vulkan cannot use a pointer in this way";
        }
        if (reason)
            remarks_.refuse(instruction, reason);
        return !reason;
    }

    Address addressOf(Value *pointer) {
        if (isa<Instruction>(pointer) && !isRoot(pointer))
            return addresses_.lookup(pointer);
        const unsigned object = isRoot(pointer) ? objects_.numberOf(*pointer) : noObject;
        Address address{.selector = builder_.getInt32(object)};
        if (!isa<UndefValue>(pointer))
            address.objects.insert(object);
        return address;
    }

    void findObjects(ArrayRef<Instruction *> pointers) {
        SetVector<Instruction *> worklist(pointers.rbegin(), pointers.rend());
        while (!worklist.empty()) {
            Instruction *pointer = worklist.pop_back_val();
            if (isRoot(pointer))
                continue;
            const Offset step = stepOf(*pointer).value_or(Offset());
            Address address{.unit = std::gcd(step.stride(), step.constant)};
            for (Value *operand :
                 isGetPointer(*pointer) ? cast<CallInst>(pointer)->args() : pointer->operands())
                if (isAddress(operand)) {
                    const Address source = addressOf(operand);
                    address.objects.insert_range(source.objects);
                    address.unit = std::gcd(address.unit, source.unit);
                }
            Address &known = addresses_[pointer];
            if (known.unit == address.unit && known.objects.size() == address.objects.size())
                continue;
            known = address;
            for (User *user : pointer->users())
                if (isAddress(user))
                    worklist.insert(cast<Instruction>(user));
        }
    }

    void buildNumbers(Instruction &pointer) {
        if (isRoot(&pointer))
            return;
        Address address = addresses_.lookup(&pointer);
        builder_.SetInsertPoint(&pointer);
        if (const auto step = stepOf(pointer)) {
            const Address base = addressOf(pointer.getOperand(0));
            address.selector = base.selector;
            address.offset = base.offset;
            address.offset.constant += step->constant;
            address.offset.terms.append(step->terms);
        } else {
            const auto merge = [&](const char *suffix,
                                   function_ref<Value *(const Address &)> part) -> Value * {
                if (isa<PHINode>(pointer))
                    return builder_.CreatePHI(builder_.getInt32Ty(), 2, pointer.getName() + suffix);
                Value *chosen = part(addressOf(pointer.getOperand(1)));
                return builder_.CreateSelect(pointer.getOperand(0), chosen,
                                             part(addressOf(pointer.getOperand(2))),
                                             pointer.getName() + suffix);
            };
            address.selector =
                address.objects.size() > 1
                    ? merge(".object", [](const Address &from) { return from.selector; })
                    : builder_.getInt32(address.objects.empty() ? noObject : address.objects[0]);
            if (address.unit != 0)
                addTerm(address.offset,
                        merge(".index",
                              [&](const Address &from) { return from.offset.build(builder_, address.unit); }),
                        address.unit);
        }
        addresses_[&pointer] = address;
    }

    void completePhi(PHINode &phi) {
        const Address address = addressOf(&phi);
        auto *selector = dyn_cast<PHINode>(address.selector);
        auto *index = address.unit ? cast<PHINode>(&*address.offset.terms.front().count) : nullptr;
        for (const auto [value, from] : zip_equal(phi.incoming_values(), phi.blocks())) {
            builder_.SetInsertPoint(from->getTerminator());
            const Address source = addressOf(value);
            if (selector)
                selector->addIncoming(source.selector, from);
            if (index)
                index->addIncoming(index->getBasicBlockIndex(from) >= 0
                                       ? index->getIncomingValueForBlock(from)
                                       : source.offset.build(builder_, address.unit),
                                   from);
        }
    }

    /// Builds a `ptrtoint` or pointer comparison as if objects were 2^32 bytes apart, with null at 0.
    Value *asNumber(Instruction &instruction) {
        builder_.SetInsertPoint(&instruction);
        const auto number = [&](const Address &address) {
            Value *base = builder_.CreateAdd(address.selector, builder_.getInt32(1));
            base = builder_.CreateShl(builder_.CreateZExt(base, builder_.getInt64Ty()), 32);
            const int64_t unit = std::max<int64_t>(address.unit, 1);
            Value *count = builder_.CreateSExt(address.offset.build(builder_, unit), base->getType());
            return builder_.CreateAdd(base, builder_.CreateMul(count, builder_.getInt64(unit)));
        };
        const Address x = addressOf(instruction.getOperand(0));
        const auto *comparison = dyn_cast<ICmpInst>(&instruction);
        if (!comparison)
            return builder_.CreateZExtOrTrunc(number(x), instruction.getType());
        const Address y = addressOf(instruction.getOperand(1));
        const int64_t unit = std::max<int64_t>(std::gcd(x.unit, y.unit), 1);
        const bool isOneObject = x.selector == y.selector;
        Value *left = isOneObject ? x.offset.build(builder_, unit) : number(x);
        return builder_.CreateICmp(comparison->getSignedPredicate(), left,
                                   isOneObject ? y.offset.build(builder_, unit) : number(y));
    }

    void resolve(Instruction &access, Address address, std::vector<MemoryAccess> &accesses) {
        address.objects.remove(noObject);
        if (address.objects.empty()) {
            replaced_[&access] = access.getType()->isVoidTy() ? nullptr : PoisonValue::get(access.getType());
            return;
        }
        if (address.objects.size() > 1)
            remarks_.passed(
                access, "Branch",
                formatv("branches around an access that may touch any of {0} buffers or variables",
                        address.objects.size()));
        Instruction *rest = &access;
        for (const unsigned object : drop_end(address.objects)) {
            builder_.SetInsertPoint(rest);
            Instruction *thenEnd = nullptr;
            Instruction *elseEnd = nullptr;
            SplitBlockAndInsertIfThenElse(builder_.CreateICmpEQ(address.selector, builder_.getInt32(object)),
                                          rest->getIterator(), &thenEnd, &elseEnd);
            Instruction *here = rest->clone();
            Instruction *other = rest->clone();
            here->insertBefore(thenEnd->getIterator());
            other->insertBefore(elseEnd->getIterator());
            accesses.push_back({here, object, address.offset});
            PHINode *result = nullptr;
            if (!rest->getType()->isVoidTy()) {
                builder_.SetInsertPoint(rest);
                result = builder_.CreatePHI(rest->getType(), 2);
                result->addIncoming(here, here->getParent());
                result->addIncoming(other, other->getParent());
            }
            replaced_[rest] = result;
            rest = other;
        }
        accesses.push_back({rest, address.objects.back(), address.offset});
    }

    ObjectTable &objects_;
    const Remarks &remarks_;
    IRBuilder<> builder_;
    std::vector<Instruction *> order_;
    DenseMap<Value *, Address> addresses_;
    MapVector<Value *, Value *> replaced_;
};

} // namespace

int64_t Offset::stride() const {
    int64_t common = 0;
    for (const Term &term : terms)
        common = std::gcd(common, term.unit);
    return common;
}

Value *Offset::build(IRBuilder<> &builder, int64_t unit) const {
    Value *sum = nullptr;
    const auto add = [&](Value *value) { sum = sum ? builder.CreateAdd(sum, value) : value; };
    for (const Term &term : terms) {
        Value *count = term.count;
        if (isa<ZExtInst, SExtInst>(count) && cast<CastInst>(count)->getSrcTy()->isIntegerTy(32))
            count = cast<CastInst>(count)->getOperand(0);
        count = builder.CreateSExtOrTrunc(count, builder.getInt32Ty());
        add(term.unit == unit ? count
                              : builder.CreateMul(count, builder.getInt32(uint32_t(term.unit / unit))));
    }
    if (const int64_t whole = divideFloorSigned(constant, unit); whole != 0 || !sum)
        add(builder.getInt32(uint32_t(whole)));
    return sum;
}

unsigned ObjectTable::numberOf(Value &root) {
    std::vector<const void *> key{&root};
    if (const auto *fetch = dyn_cast<CallInst>(&root))
        key.assign(fetch->value_op_begin(), fetch->value_op_end());
    const auto [entry, isNew] = numbers_.try_emplace(std::move(key), roots_.size());
    if (isNew)
        roots_.push_back(&root);
    return entry->second;
}

void resolveAddresses(Function &function, ObjectTable &objects, std::vector<MemoryAccess> &accesses,
                      const Remarks &remarks) {
    AddressResolver(function, objects, remarks).run(accesses);
}

} // namespace irscope
