#include "passes/resources/resource.h"
#include "passes/types/aggregates.h"
#include "passes/types/arithmetic.h"
#include "passes/vulkan/instructions.h"
#include "passes/vulkan/legalize_vulkan.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace irscope {
namespace {

enum class Support { None, Any, UpTo32Bits, ConstantDimension };

Support supportOf(Intrinsic::ID id) {
    using enum Intrinsic::IndependentIntrinsics;
    using enum Intrinsic::SPVIntrinsics;
    using Intrinsic::ID;
    if (is_contained<ID>({sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, exp, exp2, log, log2,
                          log10, pow, ctpop, spv_firstbituhigh, spv_firstbitlow},
                         id))
        return Support::UpTo32Bits;
    if (is_contained<ID>(
            {spv_thread_id, spv_thread_id_in_group, spv_group_id, spv_num_workgroups, spv_workgroup_size},
            id))
        return Support::ConstantDimension;
    constexpr ID general[] = {sqrt,   fabs,   floor, ceil, trunc, rint, fma, fmuladd,
                              minnum, maxnum, smin,  smax, umin,  umax, abs};
    constexpr ID maths[] = {spv_rsqrt,  spv_normalize, spv_length,     spv_distance, spv_isnan,
                            spv_isinf,  spv_fdot,      spv_lerp,       spv_nclamp,   spv_sclamp,
                            spv_uclamp, spv_step,      spv_smoothstep, spv_any,      spv_all};
    constexpr ID memory[] = {spv_group_memory_barrier_with_group_sync, spv_resource_handlefrombinding,
                             spv_resource_getpointer};
    const bool isSupported = is_contained(general, id) || is_contained(maths, id) || is_contained(memory, id);
    return isSupported ? Support::Any : Support::None;
}

bool isOnlyAHint(const IntrinsicInst &call) {
    return (call.isAssumeLikeIntrinsic() && call.getType()->isVoidTy()) ||
           is_contained<Intrinsic::ID>({Intrinsic::donothing, Intrinsic::prefetch, Intrinsic::fake_use},
                                       call.getIntrinsicID());
}

/// Asynchronous copies are done at once, so nothing reads their events.
bool storesEvent(const Instruction &instruction) {
    const auto *type =
        isa<StoreInst>(instruction) ? dyn_cast<TargetExtType>(instruction.getAccessType()) : nullptr;
    return type && type->getName() == "spirv.Event";
}

void expandMemoryIntrinsic(MemIntrinsic &call) {
    constexpr uint64_t maxUnrolled = 16;
    const auto *copy = dyn_cast<MemTransferInst>(&call);
    IRBuilder<> builder(&call);
    const unsigned trailingZeros =
        computeKnownBits(call.getLength(), call.getDataLayout()).countMinTrailingZeros();
    Align unit = std::min(Align(1U << std::min(trailingZeros, 2U)), call.getDestAlign().valueOrOne());
    unit = copy ? std::min(unit, copy->getSourceAlign().valueOrOne()) : unit;
    Type *type = builder.getIntNTy(8 * unit.value());
    Value *count =
        builder.CreateZExtOrTrunc(builder.CreateLShr(call.getLength(), Log2(unit)), builder.getInt32Ty());
    const auto move = [&](Value *index) {
        Value *value = nullptr;
        if (copy)
            value = builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index),
                                              unit, call.isVolatile());
        else
            value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                                      builder.getInt(APInt::getSplat(8 * unit.value(), APInt(8, 1))));
        builder.CreateAlignedStore(value, builder.CreateGEP(type, call.getRawDest(), index), unit,
                                   call.isVolatile());
    };
    const auto *known = dyn_cast<ConstantInt>(count);
    if (known && known->getZExtValue() <= maxUnrolled && !isa<MemMoveInst>(call)) {
        for (unsigned index = 0; index < known->getZExtValue(); ++index)
            move(builder.getInt32(index));
    } else {
        Instruction *guarded =
            SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), call.getIterator(), false);
        auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, guarded->getIterator());
        builder.SetInsertPoint(body);
        builder.SetCurrentDebugLocation(call.getDebugLoc());
        if (isa<MemMoveInst>(call)) {
            Value *source = builder.CreateAddrSpaceCast(copy->getRawSource(), call.getRawDest()->getType());
            Value *backwards = builder.CreateAdd(count, builder.CreateNot(index));
            index = builder.CreateSelect(builder.CreateICmpULT(call.getRawDest(), source), index, backwards);
        }
        move(index);
    }
    call.eraseFromParent();
}

Value *rewriteAccess(IRBuilder<> &builder, Instruction &access) {
    Type *type = getLoadStoreType(&access);
    Value *pointer = getLoadStorePointerOperand(&access);
    Value *stored = isa<StoreInst>(access) ? access.getOperand(0) : nullptr;
    if (access.isAtomic() && (type->isFloatTy() || type->isDoubleTy())) {
        Type *bits = builder.getIntNTy(type->getScalarSizeInBits());
        Instruction *copy = access.clone();
        if (stored)
            copy->setOperand(0, builder.CreateBitCast(stored, bits));
        else
            copy->mutateType(bits);
        builder.Insert(copy);
        return stored ? copy : builder.CreateBitCast(copy, type);
    }
    if (!type->isIntegerTy(1))
        return nullptr;
    if (stored)
        return builder.CreateStore(builder.CreateZExt(stored, builder.getInt8Ty()), pointer,
                                   access.isVolatile());
    return builder.CreateTrunc(builder.CreateLoad(builder.getInt8Ty(), pointer, access.isVolatile()), type);
}

Value *isNan(IRBuilder<> &builder, Value *x) {
    return builder.CreateIntrinsic(CmpInst::makeCmpResultType(x->getType()), Intrinsic::spv_isnan, {x});
}

/// Vulkan's power is undefined for a negative base, and for zero unless the exponent is positive.
Value *rewritePower(IRBuilder<> &b, Value *x, Value *y) {
    const auto real = [&](double value) { return ConstantFP::get(x->getType(), value); };
    const auto isWhole = [&](Value *value) {
        return b.CreateFCmpOEQ(b.CreateUnaryIntrinsic(Intrinsic::trunc, value), value);
    };
    Value *result = b.CreateBinaryIntrinsic(Intrinsic::pow, b.CreateUnaryIntrinsic(Intrinsic::fabs, x), y);
    Value *ofZero =
        b.CreateSelect(b.CreateFCmpOLT(y, real(0)), ConstantFP::getInfinity(x->getType()), real(0));
    result = b.CreateSelect(b.CreateFCmpOEQ(x, real(0)), ofZero, result);
    Value *negated = b.CreateFNeg(result);
    Value *ofNegative = b.CreateSelect(isWhole(b.CreateFMul(y, real(0.5))), result, negated);
    ofNegative = b.CreateSelect(isWhole(y), ofNegative, ConstantFP::getQNaN(x->getType()));
    result = b.CreateSelect(b.CreateFCmpOLT(x, real(0)), ofNegative, result);
    Value *isOne = b.CreateFCmpOEQ(x, real(1));
    return b.CreateSelect(b.CreateOr(isOne, b.CreateFCmpOEQ(y, real(0))), real(1), result);
}

Value *rewriteCall(IRBuilder<> &builder, IntrinsicInst &call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::expect || id == Intrinsic::expect_with_probability)
        return call.getArgOperand(0);
    if (id == Intrinsic::pow)
        return rewritePower(builder, call.getArgOperand(0), call.getArgOperand(1));
    if (supportOf(id) != Support::None && id != Intrinsic::ctpop &&
        !(isa<MinMaxIntrinsic>(call) && call.getType()->isIntOrIntVectorTy(1)))
        return nullptr;
    if (Value *value = expandIntrinsic(builder, call))
        return value;
    if (!call.getCalledFunction()->getName().starts_with("llvm.vector.reduce."))
        return nullptr;
    Value *vector = call.getArgOperand(call.arg_size() - 1);
    SmallVector<Value *> lanes;
    for (unsigned lane = 0; lane < cast<FixedVectorType>(vector->getType())->getNumElements(); ++lane)
        lanes.push_back(builder.CreateExtractElement(vector, builder.getInt32(lane)));
    return reduceLanes(builder, call, lanes);
}

/// Rewrites arithmetic and casts on `i1`, because SPIR-V's booleans are not numbers.
Value *rewriteBoolean(IRBuilder<> &builder, Instruction &instruction) {
    Value *x = instruction.getOperand(0);
    Type *word = x->getType()->getWithNewType(builder.getInt32Ty());
    const auto *comparison = dyn_cast<ICmpInst>(&instruction);
    const unsigned code = instruction.getOpcode();
    if (isa<FPToSIInst, FPToUIInst>(instruction) && instruction.getType()->isIntOrIntVectorTy(1))
        return builder.CreateIsNotNull(builder.CreateFPToSI(x, word));
    if (isa<TruncInst>(instruction) && instruction.getType()->isIntOrIntVectorTy(1))
        return builder.CreateIsNotNull(builder.CreateAnd(x, 1));
    if (!x->getType()->isIntOrIntVectorTy(1) || instruction.isBitwiseLogicOp())
        return nullptr;
    const bool isSigned = comparison ? comparison->isSigned() : code == Instruction::SIToFP;
    if (isa<SIToFPInst, UIToFPInst>(instruction))
        return builder.CreateSIToFP(builder.CreateIntCast(x, word, isSigned), instruction.getType());
    if (isa<CastInst>(instruction))
        return nullptr;
    x = builder.CreateIntCast(x, word, isSigned);
    Value *y = builder.CreateIntCast(instruction.getOperand(1), word, isSigned);
    return comparison ? builder.CreateICmp(comparison->getPredicate(), x, y)
                      : builder.CreateTrunc(builder.CreateBinOp(Instruction::BinaryOps(code), x, y),
                                            instruction.getType());
}

Value *rewriteOperation(IRBuilder<> &builder, Instruction &instruction) {
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
        return rewriteCall(builder, *call);
    if (const auto *comparison = dyn_cast<FCmpInst>(&instruction)) {
        const CmpInst::Predicate predicate = comparison->getPredicate();
        if (predicate == CmpInst::FCMP_TRUE || predicate == CmpInst::FCMP_FALSE)
            return ConstantInt::getBool(instruction.getType(), predicate == CmpInst::FCMP_TRUE);
        if (predicate != CmpInst::FCMP_ORD && predicate != CmpInst::FCMP_UNO)
            return nullptr;
        Value *either = isNan(builder, instruction.getOperand(0));
        if (!PatternMatch::match(instruction.getOperand(1), PatternMatch::m_NonNaN()))
            either = builder.CreateOr(either, isNan(builder, instruction.getOperand(1)));
        return predicate == CmpInst::FCMP_UNO ? either : builder.CreateNot(either);
    }
    // Vulkan leaves the remainder of negative numbers undefined, but not their quotient.
    if (instruction.getOpcode() == Instruction::SRem) {
        Value *x = instruction.getOperand(0);
        Value *y = instruction.getOperand(1);
        return builder.CreateSub(x, builder.CreateMul(builder.CreateSDiv(x, y), y));
    }
    if (isa<SelectInst>(instruction))
        return selectByLanes(builder, instruction);
    return isa<BinaryOperator, ICmpInst, CastInst>(instruction) ? rewriteBoolean(builder, instruction)
                                                                : nullptr;
}

bool isVulkanType(const Type *type) {
    if (type->isVectorTy())
        return isa<FixedVectorType>(type) && !type->isPtrOrPtrVectorTy() &&
               isVulkanType(type->getScalarType());
    return type->isIntegerTy() || type->isHalfTy() || type->isFloatTy() || type->isDoubleTy() ||
           type->isVoidTy() || type->isLabelTy() || type->isPointerTy() || isHandleType(*type);
}

std::string obstacleOfCall(const CallInst &call) {
    const Function *callee = call.getCalledFunction();
    if (!callee)
        return "Vulkan has no indirect calls and no inline assembly";
    if (!callee->isIntrinsic())
        return callee->isDeclaration() && !spirvCallOf(call)
                   ? ValueNames()(*callee) + " is not defined in this module, and Vulkan has no linker"
                   : "";
    const auto *dimension = call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(call.getArgOperand(0));
    switch (supportOf(callee->getIntrinsicID())) {
    case Support::None:
        return "this intrinsic is not known to work under Vulkan";
    case Support::UpTo32Bits:
        return call.getArgOperand(0)->getType()->getScalarSizeInBits() > 32
                   ? "Vulkan has this function only up to 32 bits"
                   : "";
    case Support::ConstantDimension:
        return call.getType()->isIntegerTy(32) && dimension && dimension->getZExtValue() < 3
                   ? ""
                   : "an id must be an i32, of the constant dimension 0, 1 or 2";
    case Support::Any:
        break;
    }
    return {};
}

std::string obstacleOf(const Instruction &instruction) {
    if (const auto *call = dyn_cast<CallInst>(&instruction))
        if (std::string obstacle = obstacleOfCall(*call); !obstacle.empty())
            return obstacle;
    if (const auto *member = dyn_cast<ExtractValueInst>(&instruction);
        isa<FenceInst>(instruction) || (member && isa<AtomicCmpXchgInst>(member->getAggregateOperand())))
        return {};
    if (instruction.isAtomic()) {
        using Atomic = AtomicRMWInst;
        const auto *atomic = dyn_cast<Atomic>(&instruction);
        const Type *type = instruction.getAccessType();
        if (!(type->isIntegerTy(32) || type->isIntegerTy(64)) ||
            (atomic && !is_contained({Atomic::Xchg, Atomic::Add, Atomic::Sub, Atomic::And, Atomic::Or,
                                      Atomic::Xor, Atomic::Min, Atomic::Max, Atomic::UMin, Atomic::UMax},
                                     atomic->getOperation())))
            return "the only atomics supported are load, store, exchange, compare-and-swap, add, sub, and, "
                   "or, xor, min and max of 32- and 64-bit integers";
        return {};
    }
    if (!isVulkanType(instruction.getType()) || !all_of(instruction.operand_values(), [](const Value *value) {
            return isVulkanType(value->getType());
        }))
        return "Vulkan has no values of this type";
    return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, PHINode, FreezeInst,
               ExtractElementInst, InsertElementInst, ShuffleVectorInst, AllocaInst, GetElementPtrInst,
               LoadInst, StoreInst, CallInst, BranchInst, SwitchInst, ReturnInst>(instruction)
               ? ""
               : "Vulkan has no such instruction";
}

} // namespace

void simplifyMemoryOperations(Function &function, const Remarks &remarks) {
    splitAggregates(function, [](Type *) { return true; });
    const SmallVector<Instruction *> all(make_pointer_range(instructions(function)));
    for (Instruction *instruction : all) {
        IRBuilder<> builder(instruction);
        if (auto *call = dyn_cast<MemIntrinsic>(instruction)) {
            remarks.passed(*call, "Expanded",
                           "spells out " + ValueNames()(*call->getCalledFunction()) + " as loads and stores");
            expandMemoryIntrinsic(*call);
        } else if (const auto *hint = dyn_cast<IntrinsicInst>(instruction);
                   (hint && isOnlyAHint(*hint)) || storesEvent(*instruction)) {
            instruction->eraseFromParent();
        } else if (Value *value = isa<LoadInst, StoreInst>(instruction) ? rewriteAccess(builder, *instruction)
                                                                        : nullptr) {
            replaceInstruction(*instruction, value);
        }
    }
}

void rewriteOperations(Function &function, const Remarks &remarks) {
    std::vector<Instruction *> worklist;
    append_range(worklist, make_pointer_range(instructions(function)));
    // New instructions may need rewriting too, except the `pow` inside the expansion of `pow`.
    const auto isPower = [](Instruction &each) {
        return PatternMatch::match(&each, PatternMatch::m_Intrinsic<Intrinsic::pow>());
    };
    for (size_t next = 0; next < worklist.size(); ++next) {
        Instruction &instruction = *worklist[next];
        Instruction *before = instruction.getPrevNode();
        IRBuilder<> builder(&instruction);
        Value *value = rewriteOperation(builder, instruction);
        if (!value)
            continue;
        for (Instruction *made = before ? before->getNextNode() : &instruction.getParent()->front();
             made != &instruction; made = made->getNextNode())
            if (!isPower(*made) || !isPower(instruction))
                worklist.push_back(made);
        const auto *call = dyn_cast<CallInst>(&instruction);
        remarks.passed(instruction, "Rewritten",
                       "replaces " +
                           (call ? ValueNames()(*call->getCalledFunction()) : instruction.getOpcodeName()) +
                           " with operations that Vulkan defines alike");
        replaceInstruction(instruction, value);
    }
    splitAggregates(function, [](Type *) { return true; });
}

void checkOperations(const Function &function, const Remarks &remarks) {
    for (const Instruction &instruction : instructions(function))
        if (const std::string obstacle = obstacleOf(instruction); !obstacle.empty())
            remarks.refuse(instruction, obstacle);
}

} // namespace irscope
