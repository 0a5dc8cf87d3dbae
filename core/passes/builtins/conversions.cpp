#include "passes/builtins/lowering.h"
#include "passes/builtins/soft_float.h"
#include "passes/scalar_types.h"

#include <llvm/ADT/APSInt.h>

using namespace llvm;

namespace irscope {
namespace {

struct Conversion {
    Type *to;
    bool fromUnsigned;
    bool toUnsigned;
    bool saturates;
    std::optional<RoundingMode> mode;

    Value *betweenIntegers(IRBuilder<> &builder, Value *x) const {
        const auto limit = [&](APSInt (*bound)(uint32_t, bool), int beyond, Intrinsic::ID clamp) {
            const APSInt wanted = bound(to->getScalarSizeInBits(), toUnsigned);
            if (saturates && APSInt::compareValues(bound(widthOf(x), fromUnsigned), wanted) == beyond)
                x = builder.CreateBinaryIntrinsic(
                    clamp, x, ConstantInt::get(x->getType(), wanted.extOrTrunc(widthOf(x))));
        };
        limit(APSInt::getMinValue, -1, Intrinsic::smax);
        limit(APSInt::getMaxValue, 1, fromUnsigned ? Intrinsic::umin : Intrinsic::smin);
        return builder.CreateIntCast(x, to, !fromUnsigned);
    }

    Value *realToInteger(IRBuilder<> &builder, Value *x) const {
        if (mode && mode != RoundingMode::TowardZero)
            x = builder.CreateUnaryIntrinsic(mode == RoundingMode::TowardPositive   ? Intrinsic::ceil
                                             : mode == RoundingMode::TowardNegative ? Intrinsic::floor
                                                                                    : Intrinsic::rint,
                                             x);
        if (saturates)
            return builder.CreateIntrinsic(to, toUnsigned ? Intrinsic::fptoui_sat : Intrinsic::fptosi_sat,
                                           {x});
        return toUnsigned ? builder.CreateFPToUI(x, to) : builder.CreateFPToSI(x, to);
    }

    Value *toReal(IRBuilder<> &builder, Value *x) const {
        const fltSemantics &format = to->getScalarType()->getFltSemantics();
        const bool isExact =
            widthOf(x) <= (x->getType()->isIntOrIntVectorTy() ? APFloat::semanticsPrecision(format)
                                                              : to->getScalarSizeInBits());
        // Devices round to nearest, except that some truncate to `half`.
        const RoundingMode wanted = mode.value_or(RoundingMode::NearestTiesToEven);
        if (isExact || (wanted == RoundingMode::NearestTiesToEven && !to->getScalarType()->isHalfTy()))
            return builder.CreateCast(CastInst::getCastOpcode(x, !fromUnsigned, to, true), x, to);
        return builder.CreateBitCast(roundToBits(builder, x, fromUnsigned, format, wanted), to);
    }
};

} // namespace

std::optional<RoundingMode> consumeRoundingMode(StringRef &name) {
    for (const auto &[suffix, mode] : {std::pair{"_rte", RoundingMode::NearestTiesToEven},
                                       {"_rtz", RoundingMode::TowardZero},
                                       {"_rtp", RoundingMode::TowardPositive},
                                       {"_rtn", RoundingMode::TowardNegative}})
        if (name.consume_back(suffix))
            return mode;
    return std::nullopt;
}

Lowering lowerConversion(const BuiltinSignature &builtin, Type *result) {
    const BuiltinType &from = builtin.parameters.front();
    StringRef name = builtin.name.split('_').second;
    const std::optional<RoundingMode> mode = consumeRoundingMode(name);
    const bool saturates = name.consume_back("_sat");
    const BuiltinType to{name.rtrim("0123456789"), from.lanes};
    if (builtin.parameters.size() != 1 || from.isPointer || to.valueType(result->getContext()) != result)
        return {};
    const Conversion conversion{result, from.isUnsigned(), to.isUnsigned(), saturates, mode};
    return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
        if (result->isFPOrFPVectorTy())
            return conversion.toReal(builder, x[0]);
        return x[0]->getType()->isFPOrFPVectorTy() ? conversion.realToInteger(builder, x[0])
                                                   : conversion.betweenIntegers(builder, x[0]);
    };
}

} // namespace irscope
