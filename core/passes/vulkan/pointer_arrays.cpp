/// Replaces a small local array of pointers by one variable for each element, which can live in registers.
#include "passes/types/arithmetic.h"
#include "passes/vulkan/legalize_vulkan.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace irscope {
namespace {

constexpr uint64_t maxElements = 32;

/// Returns the constant that the instruction sets the whole array to, as an initialiser does, or null.
Constant *initialiserOf(const Instruction &instruction, const Instruction &address) {
    const auto *fill = dyn_cast<MemIntrinsic>(&instruction);
    const auto *array = dyn_cast<AllocaInst>(&address);
    if (!fill || !array || fill->isVolatile() || fill->getRawDest() != array ||
        fill->getLengthInBytes().value_or(APInt()).getLimitedValue() !=
            array->getAllocationSize(array->getDataLayout())->getFixedValue())
        return nullptr;
    if (const auto *set = dyn_cast<MemSetInst>(fill))
        return PatternMatch::match(set->getValue(), PatternMatch::m_Zero())
                   ? Constant::getNullValue(array->getAllocatedType())
                   : nullptr;
    auto *table = dyn_cast<GlobalVariable>(cast<MemTransferInst>(fill)->getSource());
    if (!table || !table->isConstant() || !table->hasDefinitiveInitializer())
        return nullptr;
    const auto *type = dyn_cast<ArrayType>(table->getValueType());
    return type && type->getElementType()->isPointerTy() &&
                   type->getNumElements() == array->getAllocatedType()->getArrayNumElements()
               ? table->getInitializer()
               : nullptr;
}

/// Gives a pointer of a table the address space that map-resources has given the array.
Constant *asElement(Constant *pointer, Type *element) {
    pointer = pointer->stripPointerCasts();
    return pointer->isNullValue() ? Constant::getNullValue(element)
                                  : ConstantExpr::getPointerBitCastOrAddrSpaceCast(pointer, element);
}

/// Collects all users of the address, each before its own users. Returns false if the address escapes, or is
/// used for anything but whole pointers of one type.
bool collectUsers(Instruction &address, Type *&element, SmallVectorImpl<Instruction *> &users) {
    for (Use &use : address.uses()) {
        auto *user = cast<Instruction>(use.getUser());
        users.push_back(user);
        if (isa<GetElementPtrInst>(user) && user->getType()->isPointerTy()) {
            if (!collectUsers(*user, element, users))
                return false;
        } else if (!user->isLifetimeStartOrEnd() && !initialiserOf(*user, address)) {
            if (!isa<LoadInst>(user) && (!isa<StoreInst>(user) || use.getOperandNo() != 1))
                return false;
            element = element ? element : user->getAccessType();
            if (element != user->getAccessType() || !element->isPointerTy() || user->isVolatile())
                return false;
        }
    }
    return element != nullptr || !isa<AllocaInst>(address);
}

void split(AllocaInst &array, Type *element, ArrayRef<Instruction *> users) {
    const DataLayout &layout = array.getDataLayout();
    IRBuilder<> builder(&array);
    SmallVector<Value *> slots;
    for (uint64_t index = 0; index < array.getAllocatedType()->getArrayNumElements(); ++index) {
        slots.push_back(builder.CreateAlloca(element, nullptr, array.getName() + "." + Twine(index)));
        builder.CreateStore(Constant::getNullValue(element), slots.back());
    }
    DenseMap<Value *, Value *> offsets{{&array, ConstantInt::get(layout.getIndexType(array.getType()), 0)}};
    const uint64_t stride = layout.getTypeAllocSize(array.getAllocatedType()->getArrayElementType());
    for (Instruction *user : users) {
        builder.SetInsertPoint(user);
        if (isa<GetElementPtrInst>(user)) {
            Value *offset =
                builder.CreateAdd(offsets.at(user->getOperand(0)), emitGEPOffset(&builder, layout, user));
            offsets[user] = offset;
        }
        if (const Constant *initialiser = initialiserOf(*user, array))
            for (const auto [index, slot] : enumerate(slots))
                builder.CreateStore(asElement(initialiser->getAggregateElement(index), element), slot);
        if (!isa<LoadInst, StoreInst>(user))
            continue;
        Value *offset = offsets.at(getLoadStorePointerOperand(user));
        Value *loaded = nullptr;
        for (const auto [index, slot] : enumerate(slots)) {
            Value *isChosen =
                builder.CreateICmpEQ(offset, ConstantInt::get(offset->getType(), index * stride));
            Value *held = builder.CreateLoad(element, slot);
            if (isa<StoreInst>(user))
                builder.CreateStore(selectOrFold(builder, isChosen, user->getOperand(0), held), slot);
            else
                loaded = loaded ? selectOrFold(builder, isChosen, held, loaded) : held;
        }
        if (loaded)
            user->replaceAllUsesWith(loaded);
    }
    for (Instruction *user : reverse(users))
        user->eraseFromParent();
    array.eraseFromParent();
}

} // namespace

void splitPointerArrays(Function &function, const Remarks &remarks) {
    SmallVector<AllocaInst *> arrays;
    for (Instruction &instruction : function.getEntryBlock())
        if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && !slot->isArrayAllocation())
            if (const auto *type = dyn_cast<ArrayType>(slot->getAllocatedType());
                type && type->getElementType()->isPointerTy() && type->getNumElements() > 0 &&
                type->getNumElements() <= maxElements)
                arrays.push_back(slot);
    for (AllocaInst *array : arrays) {
        Type *element = nullptr;
        if (SmallVector<Instruction *> users; collectUsers(*array, element, users)) {
            remarks.passed(*array, "Split",
                           "holds each element of " + ValueNames()(*array) +
                               " in a variable of its own: Vulkan cannot keep a pointer in memory");
            split(*array, element, users);
        }
    }
}

} // namespace irscope
