/// Computes in 32 bits where the result is the same, since every other width is an optional device feature.
#include "passes/types/arithmetic.h"
#include "passes/vulkan/legalize_vulkan.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace irscope {
namespace {

bool isNarrow(const Type *type) {
    return type->isIntOrIntVectorTy(8) || type->isIntOrIntVectorTy(16);
}

/// Builds the shifts that bring each lane of a narrow vector to or from its place in a word.
Constant *lanePositions(const FixedVectorType &narrow) {
    SmallVector<std::uint32_t> shifts;
    for (unsigned lane = 0; lane < narrow.getNumElements(); ++lane)
        shifts.push_back(lane * narrow.getScalarSizeInBits());
    return ConstantDataVector::get(narrow.getContext(), shifts);
}

/// Builds a narrow value in 32 bits. It looks through whatever only moves or truncates lanes.
Value *widen(IRBuilder<> &builder, Value *narrow, bool isSigned, unsigned depth = 0) {
    constexpr unsigned maxDepth = 8;
    Type *word = narrow->getType()->getWithNewType(builder.getInt32Ty());
    const auto *instruction = depth < maxDepth ? dyn_cast<Instruction>(narrow) : nullptr;
    const auto operand = [&](unsigned index) {
        return widen(builder, instruction->getOperand(index), isSigned, depth + 1);
    };
    if (isa_and_present<ExtractElementInst>(instruction))
        return builder.CreateExtractElement(operand(0), instruction->getOperand(1));
    if (isa_and_present<InsertElementInst, ShuffleVectorInst>(instruction)) {
        Value *first = operand(0);
        Value *second = operand(1);
        const auto *shuffle = dyn_cast<ShuffleVectorInst>(instruction);
        return shuffle ? builder.CreateShuffleVector(first, second, shuffle->getShuffleMask())
                       : builder.CreateInsertElement(first, second, instruction->getOperand(2));
    }
    Value *wide = isa_and_present<TruncInst, BitCastInst>(instruction) ? instruction->getOperand(0) : nullptr;
    if (const auto *vector = dyn_cast<FixedVectorType>(narrow->getType());
        wide && vector && wide->getType()->isIntegerTy(32))
        wide = builder.CreateLShr(builder.CreateVectorSplat(vector->getNumElements(), wide),
                                  lanePositions(*vector));
    if (!wide || wide->getType() != word)
        return builder.CreateIntCast(narrow, word, isSigned);
    const unsigned bits = narrow->getType()->getScalarSizeInBits();
    return isSigned ? builder.CreateAShr(builder.CreateShl(wide, 32 - bits), 32 - bits)
                    : builder.CreateAnd(wide, maskTrailingOnes<uint64_t>(bits));
}

/// Builds the instruction's value without arithmetic on narrow integers, or returns null if it has none.
Value *withWords(IRBuilder<> &builder, Instruction &instruction) {
    Value *source = isa<CastInst, ExtractElementInst>(instruction) ? instruction.getOperand(0) : nullptr;
    Type *to = instruction.getType();
    if (isa<FPToSIInst, FPToUIInst>(instruction) && isNarrow(to))
        return builder.CreateTrunc(builder.CreateFPToSI(source, to->getWithNewType(builder.getInt32Ty())),
                                   to);
    if (!source || !isNarrow(source->getType()))
        return nullptr;
    if (isa<ExtractElementInst>(instruction))
        return builder.CreateTrunc(widen(builder, &instruction, false), to);
    const bool isSigned = isa<SExtInst, SIToFPInst>(instruction);
    if (isa<UIToFPInst, SIToFPInst>(instruction))
        return builder.CreateCast(cast<CastInst>(instruction).getOpcode(), widen(builder, source, isSigned),
                                  to);
    if (isa<ZExtInst, SExtInst>(instruction) && !isa<LoadInst>(source))
        return builder.CreateIntCast(widen(builder, source, isSigned), to, isSigned);
    const auto *vector = dyn_cast<FixedVectorType>(source->getType());
    if (!vector || !isa<BitCastInst>(instruction) || !to->isIntegerTy(32))
        return nullptr;
    Value *lanes = builder.CreateShl(widen(builder, source, false), lanePositions(*vector));
    Value *packed = builder.CreateExtractElement(lanes, builder.getInt32(0));
    for (unsigned lane = 1; lane < vector->getNumElements(); ++lane)
        packed = builder.CreateOr(packed, builder.CreateExtractElement(lanes, builder.getInt32(lane)));
    return packed;
}

/// Computes 8-bit and 16-bit values in 32 bits. A kernel that only loads, stores or converts them then needs
/// no device feature for arithmetic on them.
void avoidNarrowIntegers(Function &function) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        IRBuilder<> builder(&instruction);
        if (Value *value = withWords(builder, instruction))
            replaceInstruction(instruction, value);
    }
}

/// Computes the low halves of 64-bit integers. Most are of the type `size_t`, and end up as 32-bit indices.
class LowHalves {
public:
    /// Returns null if the value's own computation needs 64 bits.
    Value *of(Value *wide, unsigned depth = 0) {
        constexpr unsigned maxDepth = 32;
        if (const auto *number = dyn_cast<ConstantInt>(wide))
            return ConstantInt::get(wide->getContext(), number->getValue().trunc(32));
        auto *instruction = dyn_cast<Instruction>(wide);
        if (!instruction || depth > maxDepth)
            return nullptr;
        if (const auto known = halves_.find(wide); known != halves_.end())
            return known->second;
        Value *half = build(*instruction, depth + 1);
        return halves_[wide] = half;
    }

private:
    Value *build(Instruction &wide, unsigned depth) {
        IRBuilder<> builder(&wide);
        if (isa<ZExtInst, SExtInst>(wide))
            return builder.CreateIntCast(wide.getOperand(0), builder.getInt32Ty(), isa<SExtInst>(wide));
        const unsigned code = wide.getOpcode();
        const auto *shift = code == Instruction::Shl ? dyn_cast<ConstantInt>(wide.getOperand(1)) : nullptr;
        if (!wide.isBitwiseLogicOp() && !(shift && shift->getValue().ult(32)) &&
            !is_contained<unsigned>({Instruction::Add, Instruction::Sub, Instruction::Mul}, code))
            return nullptr;
        Value *x = of(wide.getOperand(0), depth);
        Value *y = x ? of(wide.getOperand(1), depth) : nullptr;
        return y ? builder.CreateBinOp(Instruction::BinaryOps(code), x, y, wide.getName()) : nullptr;
    }

    DenseMap<Value *, Value *> halves_;
};

void avoidWideIntegers(Function &function) {
    LowHalves halves;
    // Nothing is erased here, since the halves may refer to it.
    for (Instruction &instruction : instructions(function))
        if (isa<TruncInst>(instruction) && instruction.getType()->isIntegerTy(32))
            if (Value *half = halves.of(instruction.getOperand(0)))
                instruction.replaceAllUsesWith(half);
}

} // namespace

void preferWords(Function &function) {
    avoidWideIntegers(function);
    avoidNarrowIntegers(function);
}

} // namespace irscope
