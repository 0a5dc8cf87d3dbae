#include "passes/builtins/corrections.h"
#include "passes/builtins/lowering.h"
#include "passes/scalar_types.h"

using namespace llvm;

namespace irscope {
namespace {

/// A function of at most this many instructions for each lane is expanded in place.
constexpr size_t shortLength = 16;

bool isShort(const Function &function) {
    return Libclc::canBeExpanded(function) && function.front().size() <= shortLength;
}

bool hasSecondResult(StringRef name) {
    return is_contained<StringRef>({"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}, name);
}

Value *resize(IRBuilder<> &builder, Value *value, Type *type) {
    return type->isFPOrFPVectorTy() ? builder.CreateFPCast(value, type)
                                    : builder.CreateSExtOrTrunc(value, type);
}

struct LibraryCall {
    BuiltinSignature builtin;
    Libclc *library;
    const Function *function;
    bool isExpanded;
    unsigned calls;     ///< More than one if `function` is the scalar form, to be called for each lane.
    Type *result;       ///< The builtin's own type, like `second`.
    Type *second;       ///< What is stored through the last argument, or null.
    Type *secondInCall; ///< What `function` stores there.

    Value *operator()(IRBuilder<> &builder, ArrayRef<Value *> arguments) const {
        // The second result goes through private memory, which every build of libclc has a form for.
        BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
        Value *slot = second ? IRBuilder<>(&entry, entry.begin()).CreateAlloca(secondInCall, 0U) : nullptr;
        Value *results[] = {PoisonValue::get(result), second ? PoisonValue::get(second) : nullptr};
        for (unsigned lane = 0; lane < calls; ++lane) {
            const auto keep = [&](Value *&whole, Value *part) {
                Type *type = whole->getType();
                whole = calls == 1 ? resize(builder, part, type)
                                   : builder.CreateInsertElement(
                                         whole, resize(builder, part, type->getScalarType()), lane);
            };
            SmallVector<Value *> x;
            for (auto [argument, type] : zip_equal(arguments, function->getFunctionType()->params()))
                x.push_back(
                    type->isPointerTy()
                        ? slot
                        : resize(builder, calls > 1 ? laneOf(builder, argument, lane) : argument, type));
            keep(results[0],
                 callCorrected(builder, builtin, x, [&](IRBuilder<> &at, ArrayRef<Value *> operands) {
                     return isExpanded ? library->expand(at, *function, operands)
                                       : library->call(at, *function, operands);
                 }));
            if (second)
                keep(results[1], builder.CreateLoad(secondInCall, slot));
        }
        if (second)
            builder.CreateStore(results[1], arguments.back());
        return results[0];
    }
};

/// Keeps `fract` below 1 after it has been rounded to `half`.
Lowering belowOne(const LibraryCall &call) {
    return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
        Value *fraction = call(builder, x);
        return builder.CreateSelect(builder.CreateFCmpOEQ(fraction, ConstantFP::get(call.result, 1)),
                                    ConstantFP::get(call.result, 0x1.ffcp-1), fraction);
    };
}

} // namespace

Lowering lowerWithLibclc(const BuiltinSignature &builtin, Type *result, Libclc &library) {
    const BuiltinType &last = builtin.parameters.back();
    if (last.isPointer != hasSecondResult(builtin.name) ||
        any_of(drop_end(builtin.parameters), [](const BuiltinType &type) { return type.isPointer; }))
        return {};
    BuiltinSignature whole = builtin;
    for (BuiltinType &type : whole.parameters)
        type.scalar = type.scalar == "half" ? "float" : type.scalar;
    const bool isHalf = whole.parameters != builtin.parameters;
    BuiltinSignature scalar = whole;
    for (BuiltinType &type : scalar.parameters)
        type.lanes = 1;

    // Every builtin whose lanes depend on each other, or whose vector form differs, has a short scalar form
    // or none. libclc's vector forms of the others repeat the code for each lane.
    const Function *ofScalars = library.find(scalar.mangled());
    // NVIDIA's driver fails to compile the overflow test of `mad_sat` on vectors.
    const bool isPerLane = ofScalars && (!isShort(*ofScalars) || builtin.name == "mad_sat");
    const BuiltinSignature &chosen = isPerLane ? scalar : whole;
    const Function *function = isPerLane ? ofScalars : library.find(whole.mangled());
    if (!function)
        return {};
    const unsigned calls = isPerLane ? builtin.parameters.front().lanes : 1;
    Type *given = function->getReturnType();
    if (given->isVoidTy() || lanesOf(given) * calls != lanesOf(result) ||
        any_of(
            builtin.parameters,
            [&](const BuiltinType &type) { return isPerLane && type.lanes != 1 && type.lanes != calls; }) ||
        (given->getScalarType() != result->getScalarType() &&
         !(isHalf &&
           (given->isFPOrFPVectorTy() ? result->isFPOrFPVectorTy() : result->isIntOrIntVectorTy()))))
        return {};

    LLVMContext &context = result->getContext();
    const LibraryCall call{builtin,
                           &library,
                           function,
                           !isPerLane && Libclc::canBeExpanded(*function),
                           calls,
                           result,
                           last.isPointer ? last.valueType(context) : nullptr,
                           chosen.parameters.back().valueType(context)};
    return isHalf && builtin.name == "fract" ? belowOne(call) : call;
}

} // namespace irscope
