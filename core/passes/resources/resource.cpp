#include "passes/resources/resource.h"

#include "llvm_versions/ir.h"
#include "passes/images/image_type.h"
#include "passes/resources/dxil.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {
namespace {

using Kind = IrResource::Kind;

std::optional<unsigned> numberAt(const CallInst &call, unsigned operand) {
    const auto *number =
        operand < call.arg_size() ? dyn_cast<ConstantInt>(call.getArgOperand(operand)) : nullptr;
    return number ? std::optional<unsigned>(number->getLimitedValue()) : std::nullopt;
}

std::optional<Kind> kindOfHandle(const Type &type) {
    constexpr unsigned uniformStorageClass = 2;
    const auto *handle = dyn_cast<TargetExtType>(&type);
    const StringRef name = handle ? handle->getName() : "";
    if (name == "spirv.VulkanBuffer")
        return handle->getNumIntParameters() > 0 && handle->getIntParameter(0) == uniformStorageClass
                   ? Kind::UniformBuffer
                   : Kind::StorageBuffer;
    if (name == "spirv.Image" || name == "spirv.SignedImage" || name == "spirv.SampledImage")
        return Kind::Image;
    if (name == "spirv.Sampler")
        return Kind::Sampler;
    return std::nullopt;
}

Kind kindOfSpace(unsigned addressSpace) {
    switch (addressSpace) {
    case space::workgroup:
        return Kind::Workgroup;
    case space::storage:
        return Kind::StorageBuffer;
    case space::clspvUniform:
    case space::uniform:
        return Kind::UniformBuffer;
    case space::pushConstant:
        return Kind::PushConstant;
    default:
        return Kind::Global;
    }
}

Kind kindOf(const GlobalVariable &variable) {
    const Triple triple = versions::tripleOf(*variable.getParent());
    const bool isConstant = variable.getAddressSpace() == space::cudaConstant && versions::isGpu(triple);
    return isConstant ? Kind::Constant : kindOfSpace(variable.getAddressSpace());
}

/// clspv has renumbered its argument kinds over time, so the number decides only where the type does not.
Kind kindOfClspv(const CallInst &call) {
    if (const auto kind = kindOfHandle(*call.getType()))
        return *kind;
    if (call.getType()->isPointerTy())
        if (const Kind kind = kindOfSpace(call.getType()->getPointerAddressSpace()); kind != Kind::Global)
            return kind;
    constexpr Kind kinds[] = {Kind::StorageBuffer, Kind::UniformBuffer, Kind::Workgroup,
                              Kind::StorageBuffer, Kind::UniformBuffer, Kind::PushConstant,
                              Kind::Image,         Kind::Image,         Kind::Sampler};
    const unsigned number = numberAt(call, 2).value_or(0);
    return number < std::size(kinds) ? kinds[number] : Kind::StorageBuffer;
}

std::string textOf(const Value &pointer) {
    const auto *global = dyn_cast<GlobalVariable>(pointer.stripPointerCasts());
    const auto *text =
        global && global->hasInitializer() ? dyn_cast<ConstantDataArray>(global->getInitializer()) : nullptr;
    return text && text->isString() ? text->getAsString().split('\0').first.str() : "";
}

} // namespace

std::optional<IrResource> resourceOf(const Value &value) {
    if (const auto *global = dyn_cast<GlobalVariable>(&value))
        return IrResource{.identity = {global},
                          .name = global->getName().str(),
                          .kind = kindOf(*global),
                          .contents = global->getValueType()};
    if (!isResourceFetch(value))
        return std::nullopt;

    const auto &call = cast<CallInst>(value);
    const Function &callee = *call.getCalledFunction();
    IrResource resource;
    for (const Value *operand : call.args())
        resource.identity.operands.push_back(isa<Constant>(operand) ? operand : nullptr);
    if (dxil::isFetch(call)) {
        resource.identity.origin = &callee;
        dxil::describe(call, resource);
        return resource;
    }
    if (isa<TargetExtType>(call.getType()))
        resource.contents =
            bufferContents(*call.getType()) ? bufferContents(*call.getType()) : call.getType();

    if (isConstantSampler(call)) {
        resource.identity.origin = &callee;
        resource.name = numberAt(call, 0) ? samplerName(*numberAt(call, 0)) : "";
        resource.kind = Kind::Sampler;
        return resource;
    }
    if (callee.isIntrinsic()) {
        resource.name = textOf(*call.getArgOperand(fetchNameOperand));
        resource.kind = kindOfHandle(*call.getType()).value_or(Kind::StorageBuffer);
        if (const auto *count = dyn_cast<ConstantInt>(call.getArgOperand(2)))
            resource.count = count->isNegative() ? 0 : count->getLimitedValue(UINT32_MAX);
    } else {
        resource.identity.origin = &callee;
        resource.name = callee.getName().substr(callee.getName().find("clspv."));
        resource.kind = callee.getName().contains("clspv.local.") ? Kind::Workgroup : kindOfClspv(call);
        // Since pointers became opaque, clspv shows the contents by a last operand of their type.
        if (Type *last = call.arg_empty() ? nullptr : call.getArgOperand(call.arg_size() - 1)->getType();
            !resource.contents && last && last->isAggregateType())
            resource.contents = last;
    }
    if (resource.kind != Kind::Workgroup && resource.kind != Kind::PushConstant) {
        resource.set = numberAt(call, 0);
        resource.binding = numberAt(call, 1);
    }
    return resource;
}

bool isResourceFetch(const Value &value) {
    const auto *call = dyn_cast<CallInst>(&value);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (dxil::isFetch(value))
        return true;
    if (!callee || callee->isIntrinsic())
        return callee && callee->getName().starts_with("llvm.spv.resource.handlefrombinding");
    return callee->getName().contains("clspv.resource.") || callee->getName().contains("clspv.local.") ||
           isConstantSampler(value);
}

bool hasKernelConvention(const Function &function) {
    const CallingConv::ID convention = function.getCallingConv();
    return convention == CallingConv::SPIR_KERNEL || convention == CallingConv::AMDGPU_KERNEL ||
           convention == CallingConv::PTX_Kernel;
}

std::optional<IrResource> bufferInArgument(const Instruction &instruction) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->getType()->isPointerTy() || !hasKernelConvention(*load->getFunction()))
        return std::nullopt;
    std::int64_t offset = 0;
    const Value *base =
        GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout());
    // For AMDGPU, clang first copies the struct to the stack.
    if (isa<AllocaInst>(base))
        for (const Instruction &other : load->getFunction()->getEntryBlock())
            if (const auto *copy = dyn_cast<MemCpyInst>(&other); copy && copy->getDest() == base) {
                base = copy->getSource();
                break;
            }
    const auto *argument = dyn_cast<Argument>(base);
    if (!argument || (!argument->hasByValAttr() && !argument->hasByRefAttr()))
        return std::nullopt;
    return IrResource{.identity = {.origin = argument, .offset = offset}, .kind = Kind::StorageBuffer};
}

bool isSameBinding(const Value &a, const Value &b) {
    const auto *first = dyn_cast<IntrinsicInst>(&a);
    const auto *second = dyn_cast<IntrinsicInst>(&b);
    return first && second && isResourceFetch(a) &&
           first->getCalledFunction() == second->getCalledFunction() &&
           all_of(seq(fetchNameOperand), [&](unsigned index) {
               return isa<Constant>(first->getArgOperand(index)) &&
                      first->getArgOperand(index) == second->getArgOperand(index);
           });
}

bool isConstantSampler(const Value &value) {
    const auto *call = dyn_cast<CallInst>(&value);
    const Function *callee = call && isSamplerType(*call->getType()) ? call->getCalledFunction() : nullptr;
    return callee && callee->getName() == constantSamplerFunction && call->arg_size() == 1 &&
           call->getArgOperand(0)->getType()->isIntegerTy(32);
}

bool isGetPointer(const Value &value) {
    const auto *call = dyn_cast<CallInst>(&value);
    return call && call->getCalledOperand()->getName().starts_with("llvm.spv.resource.getpointer");
}

bool isHandleType(const Type &type) {
    return kindOfHandle(type).has_value();
}

Type *bufferContents(const Type &handle) {
    const auto *type = dyn_cast<TargetExtType>(&handle);
    return type && type->getName() == "spirv.VulkanBuffer" && type->getNumTypeParameters() > 0
               ? type->getTypeParameter(0)
               : nullptr;
}

std::string resourceNameOf(const Argument &argument) {
    return argument.getParent()->getName().str() + "." +
           (argument.hasName() ? argument.getName().str() : "arg" + std::to_string(argument.getArgNo()));
}

StringRef noteOn(const Argument &argument, StringRef kind) {
    const MDNode *notes = argument.getParent()->getMetadata(kind);
    const auto *note = notes && argument.getArgNo() < notes->getNumOperands()
                           ? dyn_cast_or_null<MDString>(notes->getOperand(argument.getArgNo()))
                           : nullptr;
    return note ? note->getString() : "";
}

} // namespace irscope
