#include "passes/vulkan/instructions.h"

#include "passes/builtins/memory_order.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {
namespace {

constexpr const char *opcodeAttribute = "spirv.opcode";
constexpr const char *literalsAttribute = "spirv.literals";

/// Returns the memory semantics for OpenCL's fence flags, or 0 if they name no memory.
unsigned semanticsOf(const Value *flags) {
    using enum spv::MemorySemanticsMask;
    const auto classes = fencedMemory(flags, UniformMemory);
    return classes == MaskNone ? 0 : unsigned(classes | AcquireRelease);
}

} // namespace

CallInst *callSpirv(IRBuilder<> &builder, SpirvOperation operation, Type *result, ArrayRef<Value *> operands,
                    MemoryEffects effects, unsigned literals) {
    Module &module = *builder.GetInsertBlock()->getModule();
    SmallVector<Type *> parameters;
    for (const Value *operand : operands)
        parameters.push_back(operand->getType());
    FunctionType *type = FunctionType::get(result, parameters, false);

    AttrBuilder wanted(module.getContext());
    wanted.addAttribute(opcodeAttribute, std::to_string(operation.code));
    wanted.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::WillReturn).addMemoryAttr(effects);
    if (literals != 0)
        wanted.addAttribute(literalsAttribute, std::to_string(literals));
    // `nomerge` keeps the optimiser from joining two calls by a phi of their handles or literals.
    if (literals != 0 || any_of(parameters, IsaPred<TargetExtType>) || effects == MemoryEffects::unknown())
        wanted.addAttribute(Attribute::NoMerge);
    if (operation.code == unsigned(spv::Op::OpControlBarrier))
        wanted.addAttribute(Attribute::Convergent);
    const AttributeList attributes =
        AttributeList::get(module.getContext(), AttributeList::FunctionIndex, wanted);

    for (unsigned overload = 0;; ++overload) {
        const std::string name =
            ("spirv." + operation.name + (overload ? "." + std::to_string(overload) : "")).str();
        if (!module.getNamedValue(name))
            Function::Create(type, GlobalValue::ExternalLinkage, name, module)->setAttributes(attributes);
        if (Function *callee = module.getFunction(name);
            callee && callee->getFunctionType() == type && callee->getAttributes() == attributes)
            return builder.CreateCall(callee, operands);
    }
}

std::optional<SpirvCall> spirvCallOf(const Value &value) {
    const auto *call = dyn_cast<CallInst>(&value);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || !callee->hasFnAttribute(opcodeAttribute))
        return std::nullopt;
    return SpirvCall{.code = unsigned(callee->getFnAttributeAsParsedInteger(opcodeAttribute)),
                     .literals = unsigned(callee->getFnAttributeAsParsedInteger(literalsAttribute))};
}

CallInst *createSpecConstant(IRBuilder<> &builder, unsigned id, unsigned otherwise) {
    constexpr unsigned bothAreLiterals = 0b11;
    return callSpirv(builder, IRSCOPE_SPIRV_OP(SpecConstant), builder.getInt32Ty(),
                     {builder.getInt32(id), builder.getInt32(otherwise)}, MemoryEffects::none(),
                     bothAreLiterals);
}

CallInst *createBarrier(IRBuilder<> &builder, Value *flags, spv::Scope scope) {
    return callSpirv(builder, IRSCOPE_SPIRV_OP(ControlBarrier), builder.getVoidTy(),
                     {builder.getInt32(unsigned(spv::Scope::Workgroup)), builder.getInt32(unsigned(scope)),
                      builder.getInt32(semanticsOf(flags))},
                     MemoryEffects::unknown());
}

CallInst *createMemoryFence(IRBuilder<> &builder, Value *flags, spv::Scope scope) {
    // Vulkan has no fence that orders nothing.
    const unsigned semantics = semanticsOf(semanticsOf(flags) ? flags : builder.getInt32(1));
    return callSpirv(builder, IRSCOPE_SPIRV_OP(MemoryBarrier), builder.getVoidTy(),
                     {builder.getInt32(unsigned(scope)), builder.getInt32(semantics)},
                     MemoryEffects::unknown());
}

} // namespace irscope
