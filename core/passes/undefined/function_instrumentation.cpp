#include "passes/undefined/function_instrumentation.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace irscope::undefined {
namespace {

/// Returns the constant with `fillByte` in place of undef and poison, which would otherwise run as anything.
Constant *filled(Constant *constant) {
    Type *type = constant->getType();
    if (!isa<UndefValue, ConstantAggregate>(constant) || !type->isSized())
        return constant;
    if (type->isAggregateType() || type->isVectorTy()) {
        SmallVector<Constant *> elements;
        while (Constant *element = constant->getAggregateElement(elements.size()))
            elements.push_back(filled(element));
        return type->isVectorTy()  ? ConstantVector::get(elements)
               : type->isArrayTy() ? ConstantArray::get(cast<ArrayType>(type), elements)
                                   : ConstantStruct::get(cast<StructType>(type), elements);
    }
    const unsigned width = bitsTypeOf(type)->getIntegerBitWidth();
    Constant *bits =
        ConstantInt::get(type->getContext(), APInt::getSplat(width + 8, APInt(8, fillByte)).trunc(width));
    return type->isPointerTy() ? ConstantExpr::getIntToPtr(bits, type) : ConstantExpr::getBitCast(bits, type);
}

} // namespace

bool FunctionInstrumentation::canBeChecked() const {
    const auto fits = [&](const Value *value) { return canHaveShadow(value->getType(), layout_); };
    return !function_.isPresplitCoroutine() && all_of(make_pointer_range(function_.args()), fits) &&
           all_of(instructions(function_), [&](const Instruction &instruction) {
               const auto *call = dyn_cast<CallInst>(&instruction);
               return fits(&instruction) && all_of(instruction.operand_values(), fits) &&
                      !isa<CallBrInst>(instruction) &&
                      !(call && call->isMustTailCall() && function_.isVarArg());
           });
}

void FunctionInstrumentation::run() {
    site_ = module_.siteOf(function_.front().front());
    if (function_.hasFnAttribute(Attribute::Naked))
        return;
    if (!canBeChecked()) {
        code_.SetInsertPoint(&function_.front().front());
        code_.hook(Hook::Unchecked, {site()});
        return;
    }
    EliminateUnreachableBlocks(function_);
    for (BasicBlock *block : to_vector(make_pointer_range(function_)))
        if (const auto *invoke = dyn_cast<InvokeInst>(block->getTerminator())) {
            // The code that follows the call needs a block of its own.
            if (invoke->getNormalDest()->getSinglePredecessor())
                FoldSingleEntryPHINodes(invoke->getNormalDest());
            else
                SplitKnownCriticalEdge(block->getTerminator(), 0);
        }
    SmallVector<Instruction *> original;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_))
        append_range(original, make_pointer_range(*block));
    for (Instruction &instruction : function_.front())
        if (const auto *alloca = dyn_cast<AllocaInst>(&instruction);
            alloca && !alloca->isArrayAllocation() && alloca->getAllocatedType()->isSingleValueType() &&
            canHaveShadow(alloca->getAllocatedType(), layout_) && isAllocaPromotable(alloca) &&
            all_of(alloca->users(), [&](const User *user) {
                return isa<LifetimeIntrinsic>(user) || (isa<LoadInst, StoreInst>(user) &&
                                                        getLoadStoreType(user) == alloca->getAllocatedType());
            }))
            variables_[alloca];
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
    FindFunctionBackedges(function_, backEdges);

    replaceUndefinedOperands();
    site_ = module_.siteOf(*original.front());
    enter();
    for (Instruction *instruction : original) {
        current_ = instruction;
        site_ = module_.siteOf(*instruction);
        code_.SetInsertPoint(instruction);
        visit(*instruction);
        // The code goes on after undefined behaviour, so the code generator must assume nothing.
        instruction->dropPoisonGeneratingAnnotations();
        instruction->dropUnknownNonDebugMetadata();
    }
    finishPhis();
    for (const auto &[from, to] : backEdges) {
        code_.SetInsertPoint(const_cast<BasicBlock *>(to)->getFirstInsertionPt());
        code_.hook(Hook::Iterate, {});
    }
}

void FunctionInstrumentation::replaceUndefinedOperands() {
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(function_))))
        for (Use &operand : instruction->operands()) {
            auto *constant = dyn_cast<Constant>(operand);
            if (!constant || filled(constant) == constant || isa<LifetimeIntrinsic>(instruction))
                continue;
            auto *phi = dyn_cast<PHINode>(instruction);
            BasicBlock *from = phi ? phi->getIncomingBlock(operand) : nullptr;
            code_.SetInsertPoint(phi ? from->getTerminator() : instruction);
            site_ = module_.siteOf(*instruction);
            Value *replacement = code_.CreateFreeze(filled(constant));
            shadows_[replacement] = shadowOfConstant(*constant);
            if (phi)
                phi->setIncomingValueForBlock(from, replacement);
            else
                operand.set(replacement);
        }
}

Shadow FunctionInstrumentation::shadowOfConstant(Constant &constant) {
    Type *type = constant.getType();
    if (!type->isSized())
        return {};
    if (type->isAggregateType() || type->isVectorTy()) {
        Shadow leaves;
        for (unsigned i = 0; Constant *element = constant.getAggregateElement(i); ++i)
            leaves.append(shadowOfConstant(*element));
        if (!type->isVectorTy())
            return leaves;
        const auto join = [&](Value *Leaf::*part) {
            return ConstantVector::get(
                to_vector(map_range(leaves, [&](const Leaf &lane) { return cast<Constant>(lane.*part); })));
        };
        return {leaves.empty() ? ShadowBuilder::clean(type) : Leaf{join(&Leaf::origin), join(&Leaf::bits)}};
    }
    if (isa<UndefValue>(constant))
        return {code_.whole(
            code_.getInt32(here(isa<PoisonValue>(constant) ? Cause::PoisonConstant : Cause::UndefConstant)),
            type)};
    if (type->isPointerTy())
        return {
            Leaf{code_.getInt32(0), code_.getInt64(module_.provenanceOf(getUnderlyingObject(&constant)))}};
    return {code_.whole(code_.getInt32(isa<ConstantExpr>(constant) ? here(Cause::Address) : 0), type)};
}

Shadow FunctionInstrumentation::shadowOf(Value *value) {
    if (const auto known = shadows_.find(value); known != shadows_.end())
        return known->second;
    if (auto *constant = dyn_cast<Constant>(value))
        return shadowOfConstant(*constant);
    Shadow shadow;
    for (const LeafType &leaf : leavesOf(value->getType(), layout_))
        shadow.push_back(ShadowBuilder::clean(leaf.type));
    return shadow;
}

Value *FunctionInstrumentation::worstOf(Value *value) {
    Value *origin = code_.getInt32(0);
    for (const Leaf &leaf : shadowOf(value))
        origin = code_.worst(origin, code_.worstLane(leaf.origin));
    return origin;
}

void FunctionInstrumentation::setWhole(Value *origins) {
    Shadow shadow;
    for (const LeafType &leaf : leavesOf(current_->getType(), layout_))
        shadow.push_back(code_.whole(origins, leaf.type));
    set(shadow);
}

void FunctionInstrumentation::moveAfter() {
    const auto *invoke = dyn_cast<InvokeInst>(current_);
    code_.SetInsertPoint(invoke ? invoke->getNormalDest()->getFirstInsertionPt()
                                : std::next(current_->getIterator()));
}

void FunctionInstrumentation::useOrigins(Value *origins, Severity allowed) {
    if (!isZero(origins))
        code_.hook(Hook::Use, {code_.worstLane(origins), code_.getInt8(std::uint8_t(allowed))});
}

void FunctionInstrumentation::visitInstruction(Instruction &) {
    code_.hook(Hook::Unchecked, {site()});
}

void FunctionInstrumentation::visitPHINode(PHINode &phi) {
    Shadow shadow;
    for (const LeafType &leaf : leavesOf(phi.getType(), layout_))
        shadow.push_back({code_.CreatePHI(originTypeOf(leaf.type), phi.getNumIncomingValues()),
                          code_.CreatePHI(bitsTypeOf(leaf.type), phi.getNumIncomingValues())});
    set(shadow);
    phis_.push_back(&phi);
}

void FunctionInstrumentation::finishPhis() {
    for (PHINode *phi : phis_)
        for (const auto [block, value] : zip(phi->blocks(), phi->incoming_values())) {
            site_ = module_.siteOf(*phi);
            for (const auto [own, incoming] : zip(shadowOf(phi), shadowOf(value))) {
                cast<PHINode>(own.origin)->addIncoming(incoming.origin, block);
                cast<PHINode>(own.bits)->addIncoming(incoming.bits, block);
            }
        }
}

void FunctionInstrumentation::visitBranchInst(BranchInst &branch) {
    if (branch.isConditional())
        use(branch.getCondition());
}

void FunctionInstrumentation::visitUnreachableInst(UnreachableInst &) {
    code_.hook(Hook::Stop, {code_.getInt32(here(Cause::Unreachable))});
}

void FunctionInstrumentation::visitLandingPadInst(LandingPadInst &) {
    moveAfter();
    code_.hook(Hook::Unwind, {frame_});
}

} // namespace irscope::undefined
