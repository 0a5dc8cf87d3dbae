#include "passes/allocations/markers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include <array>

using namespace llvm;

namespace irscope::allocations {

StringRef nameOf(Marker marker) {
    static constexpr std::array names{"irscope.allocate", "irscope.adopt", "irscope.free"};
    return names[static_cast<unsigned>(marker)];
}

FunctionType *typeOf(Marker marker, LLVMContext &context) {
    Type *pointer = PointerType::getUnqual(context);
    Type *flag = Type::getInt1Ty(context);
    Type *bytes = Type::getInt64Ty(context);
    if (marker == Marker::Allocate)
        return FunctionType::get(pointer, {pointer, Type::getInt32Ty(context), bytes, bytes, flag}, true);
    if (marker == Marker::Adopt)
        return FunctionType::get(pointer, {pointer, pointer, pointer, flag}, false);
    return FunctionType::get(Type::getVoidTy(context), {pointer}, false);
}

std::optional<Marker> asMarker(const Value &callee) {
    if (!isa<Function>(callee))
        return std::nullopt;
    // The C header names the markers by assembler labels, which clang escapes on some targets.
    const StringRef name = GlobalValue::dropLLVMManglingEscape(callee.getName());
    for (const Marker marker : {Marker::Allocate, Marker::Adopt, Marker::Free})
        if (name == nameOf(marker))
            return marker;
    return std::nullopt;
}

std::optional<Marker> markerCalledBy(const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call ? asMarker(*call->getCalledOperand()) : std::nullopt;
}

std::optional<OriginalCalls> originalCallsOf(const CallBase &allocate) {
    if (allocate.countOperandBundlesOfType(originalBundle) != 1 ||
        allocate.arg_size() != Operand::FirstExtent + 1)
        return std::nullopt;
    const ArrayRef<Use> inputs = allocate.getOperandBundle(originalBundle)->Inputs;
    if (inputs.size() != 2 && inputs.size() != 3)
        return std::nullopt;
    const OriginalCalls calls{dyn_cast<Function>(inputs[0]), dyn_cast<Function>(inputs[1]),
                              inputs.size() == 3 ? inputs[2].get() : nullptr};
    const auto is = [&](const Function *function, Type *result, Type *last) {
        SmallVector<Type *, 2> parameters{last};
        if (calls.context)
            parameters.insert(parameters.begin(), calls.context->getType());
        return function && function->getFunctionType() == FunctionType::get(result, parameters, false);
    };
    if (is(calls.allocate, allocate.getType(), allocate.getArgOperand(Operand::FirstExtent)->getType()) &&
        is(calls.free, Type::getVoidTy(allocate.getContext()), allocate.getType()))
        return calls;
    return std::nullopt;
}

Value *originOf(Value &pointer) {
    SmallSetVector<Value *, 4> seen;
    seen.insert(pointer.stripPointerCasts());
    Value *origin = nullptr;
    for (unsigned i = 0; i < seen.size(); ++i) {
        Value *value = seen[i];
        if (auto *phi = dyn_cast<PHINode>(value)) {
            for (Value *incoming : phi->incoming_values())
                seen.insert(incoming->stripPointerCasts());
        } else if (!isa<UndefValue>(value) && std::exchange(origin, value)) {
            return nullptr;
        }
    }
    return origin;
}

} // namespace irscope::allocations
