#include "passes/scalar_types.h"
#include "passes/types/arithmetic.h"
#include "passes/types/pieces.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsSPIRV.h>

using namespace llvm;

namespace irscope {
namespace {

bool isMask(const Type *type) {
    return isa<FixedVectorType>(type) && type->isIntOrIntVectorTy(1);
}

bool worksLaneByLane(Intrinsic::ID id) {
    using namespace Intrinsic;
    return isTriviallyVectorizable(id) ||
           is_contained<ID>({spv_nclamp, spv_sclamp, spv_uclamp, spv_lerp, spv_rsqrt, spv_isnan, spv_isinf,
                             spv_step, spv_smoothstep, spv_firstbituhigh},
                            id);
}

class VectorSplitter final : public PieceRewriter {
public:
    VectorSplitter(Function &function, LegalTypes legal, const Remarks &remarks)
        : PieceRewriter(function, remarks), legal_(legal) {}

private:
    [[nodiscard]] bool isSplit(Type *type) const override {
        return isa<FixedVectorType>(type) && !legal_.has(type);
    }

    /// A vector of `i1` has no bits in SPIR-V, so even one of a legal length cannot be reinterpreted.
    [[nodiscard]] bool needsRewrite(const Instruction &instruction) const override {
        if (isa<BitCastInst>(instruction)) {
            Type *from = instruction.getOperand(0)->getType();
            Type *to = instruction.getType();
            if (isMask(from) || isMask(to) || !legal_.has(from) || !legal_.has(to))
                return isa<FixedVectorType>(from) || isa<FixedVectorType>(to);
        }
        return PieceRewriter::needsRewrite(instruction) ||
               (isa<LoadInst, StoreInst>(instruction) && isMask(getLoadStoreType(&instruction)));
    }

    Pieces splitValue(Value *value) override {
        if (!value->getType()->isVectorTy())
            return {value};
        Pieces lanes;
        for (unsigned lane = 0; lane < lanesOf(value->getType()); ++lane)
            lanes.push_back(builder_.CreateExtractElement(value, builder_.getInt32(lane)));
        return lanes;
    }

    Pieces rewrite(Instruction &instruction) override {
        Pieces lanes = compute(instruction);
        Type *type = instruction.getType();
        if (lanes.empty() || !type->isVectorTy() || isSplit(type))
            return lanes;
        Value *vector = PoisonValue::get(type);
        for (const auto [index, lane] : enumerate(lanes))
            vector = builder_.CreateInsertElement(vector, lane, builder_.getInt32(index));
        return {vector};
    }

    Pieces compute(Instruction &instruction) {
        if (isa<LoadInst, StoreInst>(instruction))
            return access(instruction);
        if (isa<BitCastInst>(instruction) && !instruction.getType()->isPtrOrPtrVectorTy())
            return reinterpret(piecesOf(instruction.getOperand(0)), instruction.getType());
        if (isa<ExtractElementInst>(instruction))
            return {extract(piecesOf(instruction.getOperand(0)), instruction.getOperand(1))};
        if (isa<InsertElementInst>(instruction)) {
            Pieces lanes = piecesOf(instruction.getOperand(0));
            for (const auto [index, lane] : enumerate(lanes))
                lane = ifLane(instruction.getOperand(2), index, instruction.getOperand(1), lane);
            return lanes;
        }
        if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
            Pieces both = piecesOf(shuffle->getOperand(0));
            both.append(piecesOf(shuffle->getOperand(1)));
            Pieces lanes;
            // Zero rather than poison: a lane may later share a word with others.
            for (const int source : shuffle->getShuffleMask())
                lanes.push_back(source < 0 ? Constant::getNullValue(both.front()->getType()) : both[source]);
            return lanes;
        }
        auto *call = dyn_cast<IntrinsicInst>(&instruction);
        if (call && !call->getType()->isVectorTy()) {
            Value *value = reduceLanes(builder_, *call, piecesOf(call->getArgOperand(call->arg_size() - 1)));
            return value ? Pieces{value} : Pieces{};
        }
        const bool isPerLane = call ? worksLaneByLane(call->getIntrinsicID())
                                    : isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst,
                                          FreezeInst, GetElementPtrInst>(instruction);
        return isPerLane ? perLane(instruction) : Pieces{};
    }

    Value *ifLane(Value *index, uint64_t lane, Value *chosen, Value *otherwise) {
        if (!isUIntN(index->getType()->getIntegerBitWidth(), lane))
            return otherwise;
        if (const auto *constant = dyn_cast<ConstantInt>(index))
            return constant->equalsInt(lane) ? chosen : otherwise;
        return builder_.CreateSelect(builder_.CreateICmpEQ(index, ConstantInt::get(index->getType(), lane)),
                                     chosen, otherwise);
    }

    Value *extract(const Pieces &lanes, Value *index) {
        Value *result = lanes.front();
        for (size_t lane = 1; lane < lanes.size(); ++lane)
            result = ifLane(index, lane, lanes[lane], result);
        return result;
    }

    Pieces perLane(Instruction &instruction) {
        const auto *call = dyn_cast<IntrinsicInst>(&instruction);
        SmallVector<Pieces> operands;
        for (Value *operand : call ? call->args() : std::as_const(instruction).operands())
            operands.push_back(piecesOf(operand));
        Type *element = instruction.getType()->getScalarType();
        Pieces lanes;
        for (unsigned lane = 0; lane < lanesOf(instruction.getType()); ++lane) {
            SmallVector<Value *> x;
            for (const Pieces &operand : operands)
                x.push_back(operand[operand.size() == 1 ? 0 : lane]);
            if (call) {
                lanes.push_back(builder_.CreateIntrinsic(
                    element, call->getIntrinsicID(), x,
                    isa<FPMathOperator>(call) ? FMFSource(call->getFastMathFlags()) : FMFSource()));
                continue;
            }
            Instruction *copy = instruction.clone();
            copy->mutateType(element);
            for (const auto [index, operand] : enumerate(x))
                copy->setOperand(index, operand);
            lanes.push_back(builder_.Insert(copy));
        }
        return lanes;
    }

    Pieces reinterpret(Pieces from, Type *type) {
        const unsigned fromBits = from.front()->getType()->getScalarSizeInBits();
        const unsigned toBits = type->getScalarSizeInBits();
        for (Value *&lane : from)
            lane = builder_.CreateBitCast(lane, builder_.getIntNTy(fromBits));
        if (layout_.isBigEndian())
            std::ranges::reverse(from);
        Pieces to;
        for (int64_t lane = 0; lane < lanesOf(type); ++lane)
            to.push_back(builder_.CreateBitCast(
                gather(from, fromBits, lane * toBits, builder_.getIntNTy(toBits)), type->getScalarType()));
        if (layout_.isBigEndian())
            std::ranges::reverse(to);
        return to;
    }

    Pieces access(Instruction &whole) {
        Type *type = getLoadStoreType(&whole);
        const bool stores = isa<StoreInst>(whole);
        Pieces lanes = stores ? piecesOf(whole.getOperand(0)) : Pieces(lanesOf(type), nullptr);
        const uint64_t bits = layout_.getTypeSizeInBits(type->getScalarType());
        if (bits % 8 != 0) {
            // Such lanes are packed, and have no addresses of their own.
            Type *packed = builder_.getIntNTy(bits * lanes.size());
            Value *part = accessPart(whole, 0, packed, stores ? reinterpret(lanes, packed).front() : nullptr);
            return stores ? Pieces{part} : reinterpret({part}, type);
        }
        for (const auto [index, lane] : enumerate(lanes))
            lane = accessPart(whole, index * bits / 8, type->getScalarType(), lane);
        return lanes;
    }

    LegalTypes legal_;
};

} // namespace

bool splitVectors(Function &function, LegalTypes legal, const Remarks &remarks) {
    return VectorSplitter(function, legal, remarks).run();
}

} // namespace irscope
