#include "passes/builtins/lowering.h"
#include "passes/builtins/soft_float.h"
#include "passes/scalar_types.h"
#include "passes/vulkan/instructions.h"

#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irscope {
namespace {

/// `vloadN(offset, pointer)`, `vstoreN(value, offset, pointer)`, or one of their forms for `half`.
struct VectorAccess {
    Type *value;
    unsigned stride; ///< The elements in one step of the offset.
    bool stores;
    bool convertsHalf;
    RoundingMode mode;

    /// Accesses one lane at a time, since the pointer is aligned only for that.
    Value *operator()(IRBuilder<> &builder, ArrayRef<Value *> x) const {
        Type *type = convertsHalf ? value->getWithNewType(builder.getInt16Ty()) : value;
        Type *element = type->getScalarType();
        Value *offset = x[x.size() - 2];
        const auto number = [&](unsigned count) { return ConstantInt::get(offset->getType(), count); };
        Value *first = stride == 1 ? offset : builder.CreateMul(offset, number(stride));
        Value *whole = !stores        ? PoisonValue::get(type)
                       : convertsHalf ? roundToBits(builder, x[0], false, APFloat::IEEEhalf(), mode)
                                      : x[0];
        for (unsigned lane = 0; lane < lanesOf(type); ++lane) {
            Value *pointer =
                builder.CreateGEP(element, x.back(), lane ? builder.CreateAdd(first, number(lane)) : first);
            if (stores)
                builder.CreateStore(laneOf(builder, whole, lane), pointer);
            else
                whole = withLane(builder, whole, builder.CreateLoad(element, pointer), lane);
        }
        return convertsHalf && !stores ? floatFromHalfBits(builder, whole) : whole;
    }
};

/// libclc shares the copy among the workgroup's invocations and does it at once, so events carry nothing.
Lowering lowerCopy(const BuiltinSignature &builtin, const FunctionType &type, bool isStrided,
                   Libclc &library) {
    const ArrayRef<Type *> types = type.params();
    if (types.size() != (isStrided ? 5 : 4) || !builtin.parameters[0].isPointer ||
        !builtin.parameters[1].isPointer || type.getReturnType()->isVoidTy() ||
        !all_of(types.drop_front(2).drop_back(), IsaPred<IntegerType>))
        return {};
    BuiltinType element = builtin.parameters.front();
    element.scalar = element.scalar == "half" ? "ushort" : element.scalar;
    element.lanes = element.lanes == 3 ? 4 : element.lanes;
    const Function *copy =
        library.find(formatv("_Z29async_work_group_strided_copyPU3AS{0}{1}PU3AS{2}K{3}mm9ocl_event",
                             types[0]->getPointerAddressSpace(), element.mangled(),
                             types[1]->getPointerAddressSpace(), element.lanes > 1 ? "S_" : element.mangled())
                         .str());
    if (!copy)
        return {};
    return [=, &library, event = type.getReturnType()](IRBuilder<> &builder, ArrayRef<Value *> x) {
        Value *count = builder.CreateZExtOrTrunc(x[2], builder.getInt64Ty());
        Value *stride =
            isStrided ? builder.CreateZExtOrTrunc(x[3], builder.getInt64Ty()) : builder.getInt64(1);
        library.call(builder, *copy,
                     {x[0], x[1], count, stride, Constant::getNullValue(copy->getReturnType())});
        return Constant::getNullValue(event);
    };
}

} // namespace

Lowering lowerVectorAccess(StringRef name, const FunctionType &type) {
    const RoundingMode mode = consumeRoundingMode(name).value_or(RoundingMode::NearestTiesToEven);
    name = name.rtrim("0123456789");
    const bool convertsHalf = name.consume_back("_half");
    const bool isAligned = convertsHalf && name.consume_back("a");
    const bool stores = name == "vstore";
    Type *value = stores ? type.getParamType(0) : type.getReturnType();
    const ArrayRef<Type *> address = type.params().drop_front(stores ? 1 : 0);
    const bool fits = !convertsHalf ? isa<FixedVectorType>(value)
                                    : value->getScalarType()->isFloatTy() ||
                                          (stores && value->getScalarType()->isDoubleTy());
    if ((!stores && name != "vload") || !fits || address.size() != 2 || !address[0]->isIntegerTy() ||
        !address[1]->isPointerTy() || stores != type.getReturnType()->isVoidTy())
        return {};
    return VectorAccess{value, isAligned && lanesOf(value) == 3 ? 4 : lanesOf(value), stores, convertsHalf,
                        mode};
}

Lowering lowerTransfer(const BuiltinSignature &builtin, const FunctionType &type, Libclc &library) {
    const StringRef name = builtin.name;
    if (name == "async_work_group_copy" || name == "async_work_group_strided_copy")
        return lowerCopy(builtin, type, name.contains("strided"), library);
    if (name == "wait_group_events" && type.getReturnType()->isVoidTy())
        return [](IRBuilder<> &builder, ArrayRef<Value *>) {
            constexpr unsigned localAndGlobal = 3;
            return createBarrier(builder, builder.getInt32(localAndGlobal));
        };
    if (name == "prefetch" && type.getReturnType()->isVoidTy())
        return [](IRBuilder<> &, ArrayRef<Value *>) { return nullptr; };
    return lowerVectorAccess(name, type);
}

} // namespace irscope
