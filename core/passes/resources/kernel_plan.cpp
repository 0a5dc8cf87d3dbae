#include "passes/resources/kernel_plan.h"

#include "passes/images/image_type.h"
#include "passes/resources/access.h"
#include "passes/scalar_types.h"
#include "passes/types/aggregates.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace irscope {
namespace {

/// What a function and its callees do with a pointer parameter.
struct Usage {
    Type *element = nullptr;
    bool isWritten = false;
    std::vector<const Argument *> comesFrom; ///< The callers' parameters that are passed for it.
};

Type *elementSeenIn(const FunctionAccesses::Parameter &parameter) {
    // An `i8` GEP says nothing about the type: the optimiser writes all pointer arithmetic that way.
    const GetElementPtrInst *first = nullptr;
    for (const User *user : parameter.argument->users())
        if (const auto *gep = dyn_cast<GetElementPtrInst>(user);
            gep && !gep->getSourceElementType()->isIntegerTy(8) &&
            (!first || (gep->getSourceElementType()->isAggregateType() &&
                        !first->getSourceElementType()->isAggregateType())))
            first = gep;
    if (first) {
        Type *type = first->getSourceElementType();
        return type->isArrayTy() && type->getArrayNumElements() == 0 ? type->getArrayElementType() : type;
    }
    const Accesses &accesses = parameter.accesses;
    for (const auto *list : {&accesses.reads, &accesses.writes, &accesses.atomics})
        for (const Instruction *access : *list) {
            if (isa<LoadInst, StoreInst>(access))
                return getLoadStoreType(access);
            if (isa<AtomicRMWInst, CallInst>(access) && !access->getType()->isVoidTy())
                return access->getType()->getScalarType();
        }
    return nullptr;
}

DenseMap<const Argument *, Usage> findUsages(const Module &module) {
    DenseMap<const Argument *, Usage> usages;
    std::vector<const Argument *> changed;
    for (const Function &function : module) {
        if (function.isDeclaration())
            continue;
        const FunctionAccesses found = findAccesses(function);
        for (const auto &parameter : found.parameters) {
            const Accesses &accesses = parameter.accesses;
            Usage &usage = usages[parameter.argument];
            usage.element = elementSeenIn(parameter);
            usage.isWritten =
                !accesses.writes.empty() || !accesses.atomics.empty() || !accesses.escapes.empty();
            changed.push_back(parameter.argument);
        }
        for (const auto &call : found.calls)
            for (const auto &carried : call.pointerArguments) {
                if (!carried.isParameter)
                    continue;
                const Argument *source = found.parameters[carried.index].argument;
                if (call.callee && !call.callee->isDeclaration() &&
                    carried.argument < call.callee->arg_size())
                    usages[call.callee->getArg(carried.argument)].comesFrom.push_back(source);
                else
                    usages[source].isWritten = true;
            }
    }
    for (size_t next = 0; next < changed.size(); ++next) {
        const Usage &callee = usages.at(changed[next]);
        for (const Argument *source : callee.comesFrom) {
            Usage &caller = usages.find(source)->second;
            if ((callee.element && !caller.element) || (callee.isWritten && !caller.isWritten))
                changed.push_back(source);
            caller.element = caller.element ? caller.element : callee.element;
            caller.isWritten |= callee.isWritten;
        }
    }
    return usages;
}

/// Returns the element type in the source, which clang records as text such as `uint*` or `struct Cell*`.
Type *declaredElement(const Argument &argument) {
    StringRef text = noteOn(argument, "kernel_arg_base_type");
    if (!text.consume_back("*"))
        return nullptr;
    LLVMContext &context = argument.getContext();
    text.consume_front("struct ");
    if (StructType *record = StructType::getTypeByName(context, ("struct." + text).str()))
        return record->isSized() ? record : nullptr;

    auto [scalarName, lanesText] = text.split(" __attribute__((ext_vector_type(");
    scalarName.consume_front("u");
    Type *scalar = scalarNamed(scalarName, context);
    unsigned lanes = 0;
    return scalar && !lanesText.consumeInteger(10, lanes) && lanes > 0 ? FixedVectorType::get(scalar, lanes)
                                                                       : scalar;
}

std::optional<WorkgroupSize> sizeOf(const Function &kernel, const KernelOptions &options,
                                    std::vector<std::string> &errors) {
    const MDNode *required = kernel.getMetadata("reqd_work_group_size");
    WorkgroupSize size{1, 1, 1};
    if (!required)
        return options.localSize;
    for (auto [extent, operand] : zip(size, required->operands())) {
        const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand);
        extent = number ? number->getLimitedValue(UINT32_MAX) : 0;
    }
    if (is_contained(size, 0U))
        errors.emplace_back("its reqd_work_group_size is not made of positive numbers");
    return size;
}

KernelPlan planKernel(Function &kernel, const KernelOptions &options,
                      const DenseMap<const Argument *, Usage> &usages) {
    KernelPlan plan{&kernel};
    plan.size = sizeOf(kernel, options, plan.errors);
    if (any_of(kernel.users(), IsaPred<CallBase>))
        plan.errors.emplace_back("another function calls this kernel, and an entry point cannot be called");

    unsigned bindings = 0;
    unsigned members = 0;
    for (const Argument &argument : kernel.args()) {
        const auto refuse = [&](const std::string &reason) {
            plan.errors.push_back("argument " + ValueNames()(argument) + " " + reason);
        };
        Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
        if (holdsOnlyNumbers(type)) {
            plan.arguments.push_back({KernelArgument::PushConstant, type, members++});
            continue;
        }
        if (const std::optional<ImageType> image = imageTypeOf(*type);
            !argument.hasByValAttr() && (image || isSamplerType(*type))) {
            if (image && image->obstacle())
                refuse(image->obstacle());
            plan.arguments.push_back({KernelArgument::Handle, type, bindings++});
            continue;
        }
        if (!type->isPointerTy() || argument.hasByValAttr()) {
            refuse("holds something other than numbers, so it cannot be a push constant");
            continue;
        }
        const Usage &usage = usages.at(&argument);
        Type *element = declaredElement(argument);
        element = element ? element : usage.element;
        element = element ? element : Type::getInt32Ty(kernel.getContext());
        const unsigned addressSpace = type->getPointerAddressSpace();
        if (!holdsOnlyNumbers(element))
            refuse("points to pointers, which a Vulkan buffer cannot hold");
        else if (addressSpace == space::global || addressSpace == space::constant)
            plan.arguments.push_back({KernelArgument::Buffer, element, bindings++,
                                      usage.isWritten && addressSpace == space::global});
        else if (addressSpace != space::workgroup)
            refuse("points into address space " + std::to_string(addressSpace) +
                   ", which is not global, constant or local memory");
        else
            plan.arguments.push_back(
                {KernelArgument::WorkgroupArray, element, options.localElements.value_or(0)});
    }
    return plan;
}

} // namespace

std::vector<KernelPlan> planKernels(Module &module, const KernelOptions &options) {
    const auto isOpenClKernel = [](const Function &function) {
        return function.getCallingConv() == CallingConv::SPIR_KERNEL && !function.isDeclaration();
    };
    if (none_of(module, isOpenClKernel))
        return {};
    const auto usages = findUsages(module);
    std::vector<KernelPlan> plans;
    for (Function &kernel : make_filter_range(module, isOpenClKernel))
        plans.push_back(planKernel(kernel, options, usages));
    return plans;
}

} // namespace irscope
