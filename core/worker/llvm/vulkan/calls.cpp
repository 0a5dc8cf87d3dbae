/// The part of `FunctionEmitter` that translates calls: of helpers, intrinsics and SPIR-V instructions.
#include "passes/resources/resource.h"
#include "worker/llvm/vulkan/functions.h"
#include "worker/llvm/vulkan/opcodes.h"

#include <llvm/IR/IntrinsicsSPIRV.h>

#include <numbers>

using namespace llvm;

namespace irscope::vulkan {
namespace {

using enum spv::Op;

std::optional<spv::BuiltIn> builtInOf(Intrinsic::ID id) {
    switch (id) {
    case Intrinsic::spv_thread_id:
        return spv::BuiltIn::GlobalInvocationId;
    case Intrinsic::spv_thread_id_in_group:
        return spv::BuiltIn::LocalInvocationId;
    case Intrinsic::spv_group_id:
        return spv::BuiltIn::WorkgroupId;
    case Intrinsic::spv_num_workgroups:
        return spv::BuiltIn::NumWorkgroups;
    case Intrinsic::spv_workgroup_size:
        return spv::BuiltIn::WorkgroupSize;
    default:
        return std::nullopt;
    }
}

bool isWithin(SpirvCall call, spv::Op first, spv::Op last) {
    return !call.isGlsl && call.code >= unsigned(first) && call.code <= unsigned(last);
}

bool lacksFormat(const Value *image) {
    const auto *type = dyn_cast<TargetExtType>(image->getType());
    return type && type->getNumIntParameters() > Format && type->getIntParameter(Format) == 0;
}

} // namespace

/// A handle is loaded, and combined with its sampler, at each use: SPIR-V wants both in the block of the use.
Id FunctionEmitter::handleOf(const Value *value, ModRefInfo effect) {
    const auto *call = dyn_cast<CallInst>(value);
    if (isResourceFetch(*value)) {
        const Id variable = variables_.resource(*call).id;
        variables_.noteAccess(variable, effect);
        return compute(OpLoad, writer_.type(value->getType()), {variable});
    }
    const std::optional<SpirvCall> instruction = spirvCallOf(*value);
    if (!instruction)
        return refuse(*value);
    Words parts;
    for (const Value *part : call->args())
        parts.push_back(handleOf(part, effect));
    return compute(spv::Op(instruction->code), writer_.type(value->getType()), {parts});
}

void FunctionEmitter::emitSpirvCall(const CallInst &call, SpirvCall instruction, unsigned operandCount) {
    const bool readsTexel = isWithin(instruction, OpImageSampleImplicitLod, OpImageRead);
    const bool writesTexel = instruction.is(OpImageWrite);
    const Value *first = operandCount ? call.getArgOperand(0) : nullptr;
    const bool isSigned = first && hasSignedTexels(*first->getType());
    Words operands;
    if (instruction.isGlsl)
        operands = {writer_.glslInstructions(), instruction.code};
    for (unsigned index = 0; index < operandCount; ++index) {
        const Value *operand = call.getArgOperand(index);
        const auto *number = dyn_cast<ConstantInt>(operand);
        if (index < 32 && instruction.literals >> index & 1)
            operands.push_back(number ? Id(number->getLimitedValue()) : refuse(call));
        else if (operand->getType()->isTargetExtTy())
            operands.push_back(handleOf(operand, writesTexel  ? ModRefInfo::Mod
                                                 : readsTexel ? ModRefInfo::Ref
                                                              : ModRefInfo::NoModRef));
        else if (writesTexel && isSigned && index == 2)
            operands.push_back(compute(OpBitcast, writer_.signedType(operand->getType()), {idOf(operand)}));
        else
            operands.push_back(idOf(operand));
        if (number && index + 1 == operandCount && isWithin(instruction, OpControlBarrier, OpMemoryBarrier))
            variables_.noteOrdering(std::uint32_t(number->getLimitedValue()));
    }

    if (instruction.is(OpSpecConstant) && operands.size() == 2)
        return define(call, OpCopyObject, {variables_.specConstant(operands[0], operands[1])});
    if (isWithin(instruction, OpImageQuerySizeLod, OpImageQuerySamples))
        writer_.require(spv::Capability::ImageQuery);
    if (instruction.is(OpImageRead) && first && lacksFormat(first))
        writer_.require(spv::Capability::StorageImageReadWithoutFormat);
    if (writesTexel && first && lacksFormat(first))
        writer_.require(spv::Capability::StorageImageWriteWithoutFormat);

    const spv::Op opcode = instruction.isGlsl ? OpExtInst : spv::Op(instruction.code);
    if (call.getType()->isVoidTy() && opcode != OpNop)
        write(opcode, {operands});
    else if (readsTexel && isSigned)
        define(call, OpBitcast, {compute(opcode, writer_.signedType(call.getType()), {operands})});
    else
        define(call, opcode, {operands});
}

void FunctionEmitter::emitCall(const CallInst &call) {
    const Function *callee = call.getCalledFunction();
    const Intrinsic::ID id = call.getIntrinsicID();
    if (call.getType()->isTargetExtTy())
        return;
    if (isGetPointer(call))
        return emitAddress(call);
    if (const std::optional<SpirvCall> instruction = spirvCallOf(call))
        return emitSpirvCall(call, *instruction, call.arg_size());
    if (callee && !callee->isDeclaration()) {
        Words operands{idOf(callee)};
        for (const Value *argument : call.args())
            operands.push_back(idOf(argument));
        return define(call, OpFunctionCall, {operands});
    }
    if (const std::optional<spv::BuiltIn> builtIn = builtInOf(id)) {
        const auto *dimension = dyn_cast<ConstantInt>(call.getArgOperand(0));
        if (!dimension || dimension->uge(3))
            return void(refuse(call));
        if (builtIn == spv::BuiltIn::WorkgroupSize)
            return define(call, OpCopyObject, {variables_.workgroupSize(dimension->getZExtValue())});
        const Id vector = compute(OpLoad, writer_.type(FixedVectorType::get(call.getType(), 3)),
                                  {variables_.builtIn(*builtIn)});
        return define(call, OpCompositeExtract, {vector, dimension->getZExtValue()});
    }
    if (id == Intrinsic::spv_group_memory_barrier_with_group_sync) {
        using enum spv::MemorySemanticsMask;
        const auto semantics = std::uint32_t(AcquireRelease | UniformMemory | WorkgroupMemory);
        const Id workgroup = writer_.constant(unsigned(spv::Scope::Workgroup));
        variables_.noteOrdering(semantics);
        return write(OpControlBarrier, {workgroup, workgroup, writer_.constant(semantics)});
    }
    if (id == Intrinsic::log10) {
        const Id binary = compute(OpExtInst, writer_.type(call.getType()),
                                  {writer_.glslInstructions(), GLSLstd450Log2, idOf(call.getArgOperand(0))});
        return define(
            call, OpFMul,
            {binary, idOf(ConstantFP::get(call.getType(), std::numbers::ln2 / std::numbers::ln10))});
    }
    const SpirvCall instruction = instructionOf(id);
    if (instruction.is(OpNop))
        return void(refuse(call));
    emitSpirvCall(call, instruction, id == Intrinsic::abs ? 1 : call.arg_size());
}

} // namespace irscope::vulkan
