#include "passes/scalar_types.h"
#include "passes/types/aggregates.h"
#include "passes/types/arithmetic.h"
#include "passes/types/pieces.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace irscope {
namespace {

bool isOdd(const Type *type) {
    return type->isIntegerTy() && !LegalTypes().has(type);
}

/// Splits an integer of an illegal width into limbs, lowest first. The unused high bits are always zero.
class IntegerSplitter final : public PieceRewriter {
public:
    using PieceRewriter::PieceRewriter;

private:
    [[nodiscard]] bool isSplit(Type *type) const override { return isOdd(type); }

    static unsigned limbBits(unsigned width) { return width > 32 && width <= 64 ? 64 : 32; }

    /// Returns the `width` bits of `source` that start at bit `from`.
    Pieces slice(const Pieces &source, int64_t from, unsigned width) {
        const unsigned bits = isOdd(builder_.getIntNTy(width)) ? limbBits(width) : width;
        Pieces limbs;
        for (unsigned at = 0; at < width; at += bits)
            limbs.push_back(gather(source, widthOf(source.front()), from + at, builder_.getIntNTy(bits)));
        return masked(limbs, width);
    }

    Pieces masked(Pieces limbs, unsigned width) {
        const unsigned bits = widthOf(limbs.front());
        if (width % bits != 0)
            limbs.back() = builder_.CreateAnd(limbs.back(), APInt::getLowBitsSet(bits, width % bits));
        return limbs;
    }

    Pieces splitValue(Value *value) override {
        if (!isOdd(value->getType()))
            return {value};
        const unsigned bits = limbBits(widthOf(value));
        Pieces limbs;
        for (unsigned at = 0; at < widthOf(value); at += bits)
            limbs.push_back(builder_.CreateZExtOrTrunc(
                builder_.CreateLShr(isa<UndefValue>(value) ? Constant::getNullValue(value->getType()) : value,
                                    at),
                builder_.getIntNTy(bits)));
        return limbs;
    }

    /// Returns the limbs with the sign copied into the spare bits, and into more limbs up to `width` bits.
    Pieces signExtended(Value *value, unsigned width = 0) {
        Pieces limbs = piecesOf(value);
        if (widthOf(limbs.front()) < 32)
            limbs = {builder_.CreateSExt(limbs.front(), builder_.getInt32Ty())};
        else if (const unsigned spare = limbs.size() * widthOf(limbs.front()) - widthOf(value))
            limbs.back() = builder_.CreateAShr(builder_.CreateShl(limbs.back(), spare), spare);
        const unsigned bits = widthOf(limbs.front());
        if (limbs.size() * bits < width)
            limbs.resize(divideCeil(width, bits), builder_.CreateAShr(limbs.back(), bits - 1));
        return limbs;
    }

    Pieces rewrite(Instruction &instruction) override {
        if (auto *operation = dyn_cast<BinaryOperator>(&instruction))
            return binary(*operation);
        if (auto *conversion = dyn_cast<CastInst>(&instruction))
            return convert(*conversion);
        if (auto *comparison = dyn_cast<ICmpInst>(&instruction))
            return {compare(*comparison)};
        if (isa<LoadInst, StoreInst>(instruction))
            return access(instruction);
        if (isa<SelectInst>(instruction)) {
            Pieces limbs = piecesOf(instruction.getOperand(1));
            for (const auto [limb, other] : zip_equal(limbs, piecesOf(instruction.getOperand(2))))
                limb = builder_.CreateSelect(instruction.getOperand(0), limb, other);
            return limbs;
        }
        if (isa<FreezeInst>(instruction)) {
            Pieces limbs = piecesOf(instruction.getOperand(0));
            for (Value *&limb : limbs)
                limb = builder_.CreateFreeze(limb);
            return masked(limbs, widthOf(&instruction));
        }
        return withWiderOperands(instruction);
    }

    /// Rewrites an instruction that takes an integer of any width as an index or a selector.
    Pieces withWiderOperands(Instruction &instruction) {
        const bool isIndexed =
            isa<GetElementPtrInst, SwitchInst, ExtractElementInst, InsertElementInst>(instruction);
        if (!isIndexed || any_of(instruction.operands(),
                                 [](const Use &use) { return isOdd(use->getType()) && widthOf(use) > 64; }))
            return {};
        if (auto *branch = dyn_cast<SwitchInst>(&instruction)) {
            Value *selector = piecesOf(branch->getCondition()).front();
            SwitchInst *wider = builder_.CreateSwitch(selector, branch->getDefaultDest());
            for (const auto &each : branch->cases())
                wider->addCase(builder_.getInt(each.getCaseValue()->getValue().zext(widthOf(selector))),
                               each.getCaseSuccessor());
            return {wider};
        }
        Instruction *copy = instruction.clone();
        for (Use &use : copy->operands())
            if (isOdd(use->getType()))
                use.set((isa<GetElementPtrInst>(copy) ? signExtended(use) : piecesOf(use)).front());
        return {builder_.Insert(copy)};
    }

    Pieces binary(BinaryOperator &operation) {
        const Instruction::BinaryOps code = operation.getOpcode();
        const unsigned width = widthOf(&operation);
        const bool isSigned =
            code == Instruction::SDiv || code == Instruction::SRem || code == Instruction::AShr;
        Pieces x = isSigned ? signExtended(operation.getOperand(0), width > 64 ? 2 * width : 0)
                            : piecesOf(operation.getOperand(0));
        const Pieces y = isSigned && !operation.isShift() ? signExtended(operation.getOperand(1))
                                                          : piecesOf(operation.getOperand(1));
        if (width <= 64 || operation.isBitwiseLogicOp()) {
            for (const auto [limb, other] : zip_equal(x, y))
                limb = builder_.CreateBinOp(code, limb, other);
            return operation.isBitwiseLogicOp() ? x : masked(x, width);
        }
        if (const auto *amount = dyn_cast<ConstantInt>(operation.getOperand(1));
            amount && operation.isShift())
            return slice(x, int64_t(amount->getLimitedValue(width)) * (code == Instruction::Shl ? -1 : 1),
                         width);
        if (code != Instruction::Add && code != Instruction::Sub && code != Instruction::Mul)
            return {};
        return masked(longArithmetic(code, x, y), width);
    }

    Pieces longArithmetic(Instruction::BinaryOps code, const Pieces &x, const Pieces &y) {
        const auto wide = [&](Value *limb) { return builder_.CreateZExt(limb, builder_.getInt64Ty()); };
        const bool multiplies = code == Instruction::Mul;
        Pieces sum = multiplies ? Pieces(x.size(), builder_.getInt32(0)) : x;
        for (size_t row = 0; row < (multiplies ? x.size() : 1); ++row) {
            Value *carry = builder_.getInt64(code == Instruction::Sub ? 1 : 0);
            for (size_t at = row; at < sum.size(); ++at) {
                Value *term = wide(code == Instruction::Sub ? builder_.CreateNot(y[at]) : y[at - row]);
                term = multiplies ? builder_.CreateMul(term, wide(x[row])) : term;
                term = builder_.CreateAdd(builder_.CreateAdd(term, wide(sum[at])), carry);
                sum[at] = builder_.CreateTrunc(term, builder_.getInt32Ty());
                carry = builder_.CreateLShr(term, 32);
            }
        }
        return sum;
    }

    Value *compare(ICmpInst &comparison) {
        const auto limbsOf = [&](Value *value) {
            return comparison.isSigned() ? signExtended(value) : piecesOf(value);
        };
        const Pieces x = limbsOf(comparison.getOperand(0));
        const Pieces y = limbsOf(comparison.getOperand(1));
        Value *result = nullptr;
        // The highest limb that differs decides.
        for (size_t at = 0; at < x.size(); ++at) {
            Value *here = builder_.CreateICmp(at + 1 == x.size() ? comparison.getPredicate()
                                                                 : comparison.getUnsignedPredicate(),
                                              x[at], y[at]);
            result = result ? builder_.CreateSelect(builder_.CreateICmpEQ(x[at], y[at]), result, here) : here;
        }
        return result;
    }

    Pieces convert(CastInst &conversion) {
        Value *source = conversion.getOperand(0);
        const Instruction::CastOps code = conversion.getOpcode();
        if (source->getType() == conversion.getType())
            return piecesOf(source);
        if (code == Instruction::Trunc || code == Instruction::ZExt)
            return slice(piecesOf(source), 0, widthOf(&conversion));
        if (code == Instruction::SExt)
            return slice(signExtended(source, widthOf(&conversion)), 0, widthOf(&conversion));
        const unsigned width = widthOf(isOdd(source->getType()) ? source : &conversion);
        if (width > 64 || code == Instruction::BitCast)
            return {};
        if (!isOdd(source->getType()))
            return masked({builder_.CreateCast(code, source, builder_.getIntNTy(limbBits(width)))}, width);
        const Pieces limbs = code == Instruction::SIToFP ? signExtended(source) : piecesOf(source);
        return {builder_.CreateCast(code, limbs.front(), conversion.getType())};
    }

    /// Splits a load or store into parts that touch exactly the same bytes.
    Pieces access(Instruction &whole) {
        Type *type = getLoadStoreType(&whole);
        const uint64_t size = layout_.getTypeStoreSize(type);
        const uint64_t unit = MinAlign(size, 4);
        Type *part = builder_.getIntNTy(8 * unit);
        const bool stores = isa<StoreInst>(whole);
        const Pieces limbs = stores ? piecesOf(whole.getOperand(0)) : Pieces();
        Pieces parts;
        for (uint64_t at = 0; at < size; at += unit) {
            Value *value = stores ? gather(limbs, widthOf(limbs.front()), int64_t(8 * at), part) : nullptr;
            parts.push_back(accessPart(whole, layout_.isBigEndian() ? size - unit - at : at, part, value));
        }
        return stores ? parts : slice(parts, 0, type->getIntegerBitWidth());
    }
};

} // namespace

bool widenIntegers(Function &function, const Remarks &remarks) {
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
        if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
            call && !LegalTypes().has(call->getFunctionType())) {
            IRBuilder<> builder(call);
            if (Value *value = expandIntrinsic(builder, *call))
                replaceInstruction(*call, value);
        }
    splitAggregates(function, [](Type *type) { return !LegalTypes().has(type); });
    return IntegerSplitter(function, remarks).run();
}

} // namespace irscope
