#include "worker/llvm/vulkan/functions.h"

#include "passes/types/aggregates.h"
#include "worker/llvm/vulkan/opcodes.h"
#include "worker/llvm/vulkan/structure.h"

using namespace llvm;

namespace irscope::vulkan {
namespace {

using enum spv::Op;

/// SPIR-V's compare-and-swap returns no pair, so each extractvalue moves to right after its cmpxchg.
void moveExtractsToCmpXchg(Function &function) {
    for (Instruction &instruction : instructions(function))
        if (isa<AtomicCmpXchgInst>(instruction))
            for (User *user : instruction.users())
                if (auto *member = dyn_cast<ExtractValueInst>(user))
                    member->moveAfter(&instruction);
}

/// Returns true if the driver could change the result by combining the operation with others.
bool mustBeExact(const Instruction &instruction, spv::Op opcode) {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    const bool isArithmetic =
        is_contained({OpFNegate, OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpDot}, opcode) ||
        (call && is_contained<Intrinsic::ID>({Intrinsic::fma, Intrinsic::fmuladd}, call->getIntrinsicID()));
    return isArithmetic && !(isa<FPMathOperator>(instruction) && instruction.hasAllowReassoc());
}

/// The phis that stand for unnamed values have names such as ".0", which say nothing.
bool hasOwnName(const Value &value) {
    return isa<Function>(value) || !value.getName().starts_with(".");
}

} // namespace

Id FunctionEmitter::idOf(const Value *value) {
    if (const auto *constant = dyn_cast<Constant>(value); constant && !isa<Function>(value))
        return writer_.constant(*constant);
    Id &id = ids_[value];
    if (!id) {
        id = writer_.newId();
        // Validators take a name for a use of a narrow value, which only conversions and stores may have.
        const auto *instruction = dyn_cast<Instruction>(value);
        const bool isNarrow = instruction && value->getType()->getScalarSizeInBits() <= 16;
        if (hasOwnName(*value) && !(isNarrow && isOnlyStored(*instruction)))
            writer_.name(id, value->getName());
    }
    return id;
}

Id FunctionEmitter::refuse(const Value &value) {
    return writer_.fail(
        formatv("`{0}` has no form in Vulkan", StringRef(formatv("{0}", value).str()).trim()));
}

Id FunctionEmitter::compute(spv::Op opcode, Id type, const Operands &operands) {
    const Id id = writer_.newId();
    write(opcode, {type, id, operands.words});
    return id;
}

void FunctionEmitter::define(const Instruction &instruction, spv::Op opcode, const Operands &operands) {
    if (opcode == OpNop)
        refuse(instruction);
    Type *own = isa<AtomicCmpXchgInst>(instruction) ? instruction.getAccessType() : instruction.getType();
    const Id type = isOnlyStored(instruction) ? writer_.storedType(own) : writer_.type(own);
    const Id id = idOf(&instruction);
    write(opcode, {type, id, operands.words});
    if (mustBeExact(instruction, opcode))
        writer_.decorate(id, spv::Decoration::NoContraction);
}

void FunctionEmitter::emit(Function &function) {
    eraseDeadCode(function);
    moveExtractsToCmpXchg(function);
    const std::optional<std::vector<StructuredBlock>> blocks = structure(function);
    if (!blocks) {
        writer_.fail("@" + function.getName().str() +
                     " has a switch or an irreducible loop, which lower-switch and fix-irreducible remove");
        return;
    }
    Words signature;
    for (Type *type : function.getFunctionType()->subtypes())
        signature.push_back(writer_.type(type));
    write(OpFunction, {signature.front(), idOf(&function), spv::FunctionControlMask::MaskNone,
                       writer_.declareType(OpTypeFunction, {signature})});
    for (const Argument &parameter : function.args())
        write(OpFunctionParameter, {writer_.type(parameter.getType()), idOf(&parameter)});

    for (const auto &[block, merge, continueTarget] : *blocks) {
        write(OpLabel, {idOf(block)});
        if (block->isEntryBlock())
            for (const Instruction &slot : make_filter_range(instructions(function), IsaPred<AllocaInst>))
                emitAddress(slot);
        for (const Instruction &instruction : drop_end(*block))
            if (!isa<AllocaInst>(instruction))
                emitInstruction(instruction);
        if (continueTarget)
            write(OpLoopMerge, {idOf(merge), idOf(continueTarget), spv::LoopControlMask::MaskNone});
        else if (merge)
            write(OpSelectionMerge, {idOf(merge), spv::SelectionControlMask::MaskNone});
        emitTerminator(*block->getTerminator());
    }
    write(OpFunctionEnd, {});
}

void FunctionEmitter::emitTerminator(const Instruction &terminator) {
    const auto *branch = dyn_cast<BranchInst>(&terminator);
    if (branch && branch->isConditional())
        write(OpBranchConditional,
              {idOf(branch->getCondition()), idOf(branch->getSuccessor(0)), idOf(branch->getSuccessor(1))});
    else if (branch)
        write(OpBranch, {idOf(branch->getSuccessor(0))});
    else if (terminator.getNumOperands() == 1)
        write(OpReturnValue, {idOf(terminator.getOperand(0))});
    else
        write(isa<ReturnInst>(terminator) ? OpReturn : OpUnreachable, {});
}

void FunctionEmitter::noteFloats(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const bool computes =
        call ? call->getCalledFunction() && call->getCalledFunction()->isDeclaration()
             : isa<BinaryOperator, UnaryOperator, FCmpInst, FPExtInst, FPTruncInst, SIToFPInst, UIToFPInst>(
                   instruction);
    if (!computes)
        return;
    const FastMathFlags flags =
        isa<FPMathOperator>(instruction) ? instruction.getFastMathFlags() : FastMathFlags();
    const bool keepsSpecialValues = !isa<SIToFPInst, UIToFPInst>(instruction) &&
                                    !(flags.noNaNs() && flags.noInfs() && flags.noSignedZeros());
    const auto note = [&](const Value *value) {
        if (!value->getType()->isFPOrFPVectorTy())
            return;
        floatControls_.rounding.insert(value->getType()->getScalarSizeInBits());
        if (keepsSpecialValues)
            floatControls_.specialValues.insert(value->getType()->getScalarSizeInBits());
    };
    note(&instruction);
    for_each(instruction.operand_values(), note);
}

void FunctionEmitter::emitVectorOperation(const Instruction &instruction) {
    const Id vector = idOf(instruction.getOperand(0));
    if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
        Words lanes;
        for (const int lane : shuffle->getShuffleMask())
            lanes.push_back(std::max(lane, 0));
        return define(instruction, OpVectorShuffle, {vector, idOf(shuffle->getOperand(1)), lanes});
    }
    const Value *index = instruction.getOperand(instruction.getNumOperands() - 1);
    const auto *known = dyn_cast<ConstantInt>(index);
    // A lane that does not exist is poison in LLVM, and invalid in SPIR-V.
    const uint64_t lane =
        known ? known->getLimitedValue(
                    cast<FixedVectorType>(instruction.getOperand(0)->getType())->getNumElements() - 1)
              : 0;
    if (isa<ExtractElementInst>(instruction) && known)
        define(instruction, OpCompositeExtract, {vector, lane});
    else if (isa<ExtractElementInst>(instruction))
        define(instruction, OpVectorExtractDynamic, {vector, idOf(index)});
    else if (known)
        define(instruction, OpCompositeInsert, {idOf(instruction.getOperand(1)), vector, lane});
    else
        define(instruction, OpVectorInsertDynamic, {vector, idOf(instruction.getOperand(1)), idOf(index)});
}

void FunctionEmitter::emitInstruction(const Instruction &instruction) {
    noteFloats(instruction);
    Type *type = instruction.getType();
    if (const auto *call = dyn_cast<CallInst>(&instruction))
        return emitCall(*call);
    if (isa<GetElementPtrInst>(instruction))
        return emitAddress(instruction);
    if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
        return emitAccess(instruction);
    if (const auto *fence = dyn_cast<FenceInst>(&instruction))
        return emitFence(fence->getSyncScopeID(), fence->getOrdering(), fence->getContext());
    if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction))
        return emitVectorOperation(instruction);
    if (type->isPointerTy() || type->isTargetExtTy())
        return void(refuse(instruction));

    Words operands;
    const auto *phi = dyn_cast<PHINode>(&instruction);
    for (const Use &operand : instruction.operands()) {
        operands.push_back(idOf(operand));
        if (phi)
            operands.push_back(idOf(phi->getIncomingBlock(operand)));
    }
    const auto *member = dyn_cast<ExtractValueInst>(&instruction);
    const auto *swap = member ? dyn_cast<AtomicCmpXchgInst>(member->getAggregateOperand()) : nullptr;
    if (phi)
        define(instruction, OpPhi, {operands});
    else if (swap && member->getIndices().front() == 0)
        define(instruction, OpCopyObject, {operands});
    else if (swap)
        define(instruction, OpIEqual, {operands, idOf(swap->getCompareOperand())});
    else if (isa<ZExtInst, SExtInst>(instruction) &&
             instruction.getOperand(0)->getType()->isIntOrIntVectorTy(1))
        define(instruction, OpSelect,
               {operands, idOf(ConstantInt::getSigned(type, isa<ZExtInst>(instruction) ? 1 : -1)),
                idOf(Constant::getNullValue(type))});
    else
        define(instruction, opcodeOf(instruction), {operands});
}

} // namespace irscope::vulkan
