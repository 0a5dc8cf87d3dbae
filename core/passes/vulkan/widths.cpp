/// Computes in 32 bits where the result is the same, since every other width is an optional device feature.
#include "passes/types/arithmetic.h"
#include "passes/vulkan/legalize_vulkan.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace irscope {
namespace {

/// Converts narrow integers by way of 32 bits, and masks a word instead of narrowing and widening it. A
/// kernel that only loads, stores or is passed narrow integers then needs no device feature for arithmetic on
/// them.
void avoidNarrowIntegers(Function &function) {
    const auto isNarrow = [](const Type *type) {
        return type->isIntOrIntVectorTy(8) || type->isIntOrIntVectorTy(16);
    };
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        const auto *conversion = dyn_cast<CastInst>(&instruction);
        if (!conversion || isa<BitCastInst>(conversion))
            continue;
        IRBuilder<> builder(&instruction);
        Value *source = conversion->getOperand(0);
        Type *to = conversion->getType();
        Type *word = to->getWithNewType(builder.getInt32Ty());
        if (isa<FPToSIInst, FPToUIInst>(conversion) && isNarrow(to))
            replaceInstruction(instruction, builder.CreateTrunc(builder.CreateFPToSI(source, word), to));
        else if (isa<ZExtInst, SExtInst, UIToFPInst, SIToFPInst>(conversion) && isNarrow(source->getType())) {
            const bool isSigned = isa<SExtInst, SIToFPInst>(conversion);
            const unsigned bits = source->getType()->getScalarSizeInBits();
            Value *wide = isa<TruncInst>(source) ? cast<TruncInst>(source)->getOperand(0) : nullptr;
            if (wide && wide->getType() == word)
                wide = isSigned ? builder.CreateAShr(builder.CreateShl(wide, 32 - bits), 32 - bits)
                                : builder.CreateAnd(wide, maskTrailingOnes<uint64_t>(bits));
            else if (to->isFPOrFPVectorTy())
                wide = builder.CreateIntCast(source, word, isSigned);
            else
                continue;
            replaceInstruction(instruction, to->isFPOrFPVectorTy()
                                                ? builder.CreateCast(conversion->getOpcode(), wide, to)
                                                : builder.CreateIntCast(wide, to, isSigned));
        }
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
