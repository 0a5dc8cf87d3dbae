#include "passes/types/aggregates.h"

#include "passes/types/arithmetic.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace irscope {
namespace {

struct Leaf {
    SmallVector<unsigned, 2> path;
    Type *type;
    uint64_t offset;
};

void collectLeaves(const DataLayout &layout, const Leaf &node, std::vector<Leaf> &leaves) {
    if (!node.type->isAggregateType()) {
        leaves.push_back(node);
        return;
    }
    auto *record = dyn_cast<StructType>(node.type);
    const uint64_t count = record ? record->getNumElements() : node.type->getArrayNumElements();
    for (unsigned index = 0; index < count; ++index) {
        Leaf child = node;
        child.path.push_back(index);
        child.type = node.type->getContainedType(record ? index : 0);
        child.offset += record ? layout.getStructLayout(record)->getElementOffset(index)
                               : index * layout.getTypeAllocSize(child.type);
        collectLeaves(layout, child, leaves);
    }
}

Value *splitLeaf(IRBuilder<> &builder, Instruction &whole, const Leaf &leaf) {
    const auto member = [&](Value *value) { return builder.CreateExtractValue(value, leaf.path); };
    if (Value *pointer = getLoadStorePointerOperand(&whole)) {
        pointer = builder.CreateConstGEP1_64(builder.getInt8Ty(), pointer, leaf.offset);
        const Align align = commonAlignment(getLoadStoreAlignment(&whole), leaf.offset);
        if (isa<LoadInst>(whole))
            return builder.CreateAlignedLoad(leaf.type, pointer, align, whole.isVolatile());
        return builder.CreateAlignedStore(member(whole.getOperand(0)), pointer, align, whole.isVolatile());
    }
    if (auto *phi = dyn_cast<PHINode>(&whole)) {
        PHINode *part = builder.CreatePHI(leaf.type, phi->getNumIncomingValues());
        for (BasicBlock *from : phi->blocks()) {
            IRBuilder<> end(from->getTerminator());
            part->addIncoming(part->getBasicBlockIndex(from) >= 0
                                  ? part->getIncomingValueForBlock(from)
                                  : end.CreateExtractValue(phi->getIncomingValueForBlock(from), leaf.path),
                              from);
        }
        return part;
    }
    if (isa<SelectInst>(whole)) {
        Value *chosen = member(whole.getOperand(1));
        return builder.CreateSelect(whole.getOperand(0), chosen, member(whole.getOperand(2)));
    }
    return builder.CreateFreeze(member(whole.getOperand(0)));
}

} // namespace

void splitAggregates(Function &function, function_ref<bool(Type *)> isChosen) {
    const auto matters = [&](Type *type) { return type->isAggregateType() && isChosen(type); };
    std::vector<Instruction *> wholes;
    for (Instruction &instruction : instructions(function))
        if (isa<LoadInst, StoreInst>(instruction)
                ? matters(getLoadStoreType(&instruction))
                : isa<PHINode, SelectInst, FreezeInst>(instruction) && matters(instruction.getType()))
            wholes.push_back(&instruction);

    for (Instruction *whole : wholes) {
        Type *type = isa<StoreInst>(whole) ? getLoadStoreType(whole) : whole->getType();
        std::vector<Leaf> leaves;
        collectLeaves(function.getDataLayout(), {{}, type, 0}, leaves);
        IRBuilder<> builder(whole);
        const auto parts =
            map_to_vector(leaves, [&](const Leaf &leaf) { return splitLeaf(builder, *whole, leaf); });
        if (isa<PHINode>(whole))
            builder.SetInsertPoint(whole->getParent()->getFirstInsertionPt());
        Value *joined = PoisonValue::get(type);
        if (!isa<StoreInst>(whole))
            for (const auto [leaf, part] : zip_equal(leaves, parts))
                joined = builder.CreateInsertValue(joined, part, leaf.path);
        replaceInstruction(*whole, joined);
    }
    bool foldedAny = false;
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
        if (auto *extract = dyn_cast<ExtractValueInst>(&instruction);
            extract && !extract->getType()->isAggregateType() && matters(extract->getOperand(0)->getType()))
            if (Value *member = FindInsertedValue(extract->getOperand(0), extract->getIndices())) {
                replaceInstruction(*extract, member);
                foldedAny = true;
            }
    if (foldedAny || !wholes.empty())
        eraseDeadCode(function);
}

bool holdsOnlyNumbers(const Type *type) {
    if (type->isAggregateType() || isa<FixedVectorType>(type))
        return type->isSized() && all_of(type->subtypes(), holdsOnlyNumbers);
    return type->isIntegerTy() || type->isFloatingPointTy();
}

GlobalVariable *copyAsWords(GlobalVariable &old, unsigned addressSpace) {
    const DataLayout &layout = old.getDataLayout();
    Type *word = Type::getInt32Ty(old.getContext());
    const uint64_t count = std::max<uint64_t>(1, divideCeil(layout.getTypeAllocSize(old.getValueType()), 4));
    auto *type = ArrayType::get(word, count);
    Constant *initial = old.hasInitializer() ? old.getInitializer() : nullptr;
    if (isa_and_nonnull<UndefValue>(initial)) {
        initial = UndefValue::get(type);
    } else if (initial) {
        if (initial->getType()->isIntegerTy())
            initial = ConstantFoldIntegerCast(initial,
                                              layout.getTypeStoreSizeInBits(initial->getType()) == 8
                                                  ? Type::getInt8Ty(old.getContext())
                                                  : initial->getType(),
                                              false, layout);
        std::vector<Constant *> words;
        for (uint64_t index = 0; initial && index < count; ++index)
            words.push_back(ConstantFoldLoadFromConst(initial, word, APInt(64, 4 * index), layout));
        if (!initial ||
            !all_of(words, [](Constant *each) { return isa_and_nonnull<ConstantInt, UndefValue>(each); }))
            return nullptr;
        for (Constant *&each : words)
            each = isa<UndefValue>(each) ? Constant::getNullValue(word) : each;
        initial = ConstantArray::get(type, words);
    }
    auto *copy = new GlobalVariable(*old.getParent(), type, old.isConstant(), old.getLinkage(), initial, "",
                                    &old, old.getThreadLocalMode(), addressSpace);
    copy->copyAttributesFrom(&old);
    copy->setAlignment(std::max(layout.getPreferredAlign(&old), Align(4)));
    copy->takeName(&old);
    return copy;
}

void eraseDeadCode(Function &function) {
    DenseSet<Instruction *> live;
    std::vector<Instruction *> worklist;
    for (Instruction &instruction : instructions(function))
        if (!wouldInstructionBeTriviallyDead(&instruction) && live.insert(&instruction).second)
            worklist.push_back(&instruction);
    for (size_t next = 0; next < worklist.size(); ++next)
        for (Value *operand : worklist[next]->operands())
            if (auto *source = dyn_cast<Instruction>(operand); source && live.insert(source).second)
                worklist.push_back(source);
    std::vector<Instruction *> dead;
    for (Instruction &instruction : instructions(function))
        if (!live.contains(&instruction)) {
            instruction.dropAllReferences();
            dead.push_back(&instruction);
        }
    for (Instruction *instruction : dead)
        instruction->eraseFromParent();
}

} // namespace irscope
