#include "passes/resources/map_resources.h"

#include "passes/builtins/lowering.h"
#include "passes/images/image_functions.h"
#include "passes/images/image_type.h"
#include "passes/remarks.h"
#include "passes/resources/access.h"
#include "passes/resources/builtins.h"
#include "passes/resources/functions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace irscope {
namespace {

std::vector<Function *> unusedHelpers(Module &module) {
    DenseSet<Function *> helpers;
    for (Function &function : module)
        if (!isKernel(function))
            helpers.insert(&function);
    return unreferenced(module, std::move(helpers));
}

/// Returns the declaration that the instruction calls, or null for an intrinsic or a resource fetch.
Function *externalCallee(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    return callee && callee->isDeclaration() && !callee->isIntrinsic() && !isResourceFetch(*call) ? callee
                                                                                                  : nullptr;
}

/// Reports each builtin or global that Vulkan cannot express.
void checkBody(const Function &function, Libclc &library, const Remarks &remarks) {
    SmallPtrSet<const Function *, 8> seen;
    for (const Instruction &instruction : instructions(function)) {
        const Function *callee = externalCallee(instruction);
        if (!callee || !seen.insert(callee).second || isWorkItemFunction(*callee) ||
            isImageFunction(*callee) || loweringOf(*callee, library))
            continue;
        const StringRef builtin = builtinName(callee->getName());
        if (builtin == "printf") {
            remarks.error(instruction,
                          "the builtin printf is not supported: Vulkan gives a kernel no output stream");
        } else if (builtin == callee->getName()) {
            remarks.missed(instruction, "UnknownFunction",
                           "left the call of " + ValueNames()(*callee) + " in " + ValueNames()(function) +
                               ": it is not an OpenCL builtin, and the module does not define it");
        } else {
            remarks.error(instruction, formatv("the builtin {0} ({1}) is not supported for Vulkan{2}{3}",
                                               builtin, callee->getName(),
                                               library.problem().empty() ? "" : ": ", library.problem()));
        }
    }
    for (const auto &[resource, accesses] : findAccesses(function).resources)
        if (const auto *global = dyn_cast_or_null<GlobalVariable>(resource.identity.origin);
            global && global->getAddressSpace() == space::global && !global->isConstant())
            remarks.error(function, ValueNames()(*global) +
                                        " is a variable in global memory, and only arguments get a binding");
}

void check(Module &module, ArrayRef<KernelPlan> plans, Libclc &library, const Remarks &remarks) {
    for (const KernelPlan &plan : plans)
        for (const std::string &error : plan.errors)
            remarks.error(*plan.kernel, error);
    const DenseSet<Function *> unused(from_range, unusedHelpers(module));
    for (Function &function : module)
        if (!unused.contains(&function))
            checkBody(function, library, remarks);
}

/// Inlines the function in which clang puts a kernel's code for other kernels to call. Clang inlines it only
/// at some optimisation levels; always doing so gives the same IR at all of them.
void inlineKernelBody(Function &kernel, const Remarks &remarks) {
    Function *body = kernel.getParent()->getFunction(("__clang_ocl_kern_imp_" + kernel.getName()).str());
    for (Instruction &instruction : instructions(kernel)) {
        auto *call = dyn_cast<CallInst>(&instruction);
        if (!body || !call || call->getCalledFunction() != body)
            continue;
        // The inliner would turn these into scope intrinsics, which mean nothing to Vulkan.
        for (Argument &parameter : body->args()) {
            parameter.removeAttr(Attribute::NoAlias);
            call->removeParamAttr(parameter.getArgNo(), Attribute::NoAlias);
        }
        InlineFunctionInfo info;
        if (InlineFunction(*call, info, false, nullptr, false).isSuccess())
            remarks.passed(kernel, "StubJoined",
                           "inlined " + ValueNames()(*body) + ", the body that clang split off, into " +
                               ValueNames()(kernel));
        return;
    }
}

/// Erases unused helpers, whose calls would keep direct-resource-access from rewriting their callees.
void keepOnlyUsedHelpers(Module &module, const Remarks &remarks) {
    const std::vector<Function *> unused = unusedHelpers(module);
    for (const Function *function : unused)
        if (!function->isDeclaration())
            remarks.passed(*function, "HelperRemoved",
                           "removed " + ValueNames()(*function) + ": no kernel calls it");
    eraseFunctions(unused);
    for (Function &function : module)
        if (!function.isDeclaration() && !isKernel(function)) {
            function.setLinkage(GlobalValue::InternalLinkage);
            function.setComdat(nullptr);
        }
}

void lowerBuiltins(Module &module, ArrayRef<KernelPlan> plans, Libclc &library, const Remarks &remarks) {
    WorkItems workItems(plans);
    SetVector<Function *> lowered;
    for (Function &function : module) {
        SmallPtrSet<const Function *, 8> reported;
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            Function *callee = externalCallee(instruction);
            const Lowering lowering = callee ? loweringOf(*callee, library) : nullptr;
            if (!lowering && !(callee && isWorkItemFunction(*callee)))
                continue;
            auto &call = cast<CallInst>(instruction);
            if (reported.insert(callee).second)
                remarks.passed(call, "Builtin",
                               formatv("replaced {0} in {1} with its Vulkan form",
                                       builtinName(callee->getName()), ValueNames()(function)));
            IRBuilder<> builder(&call);
            if (isa<FPMathOperator>(call))
                builder.setFastMathFlags(call.getFastMathFlags());
            Value *value = lowering ? lowering(builder, SmallVector<Value *>(call.args()))
                                    : workItems.lower(builder, call);
            if (!call.getType()->isVoidTy()) {
                if (value == call.getPrevNode() && !value->hasName())
                    value->takeName(&call);
                call.replaceAllUsesWith(value);
            }
            call.eraseFromParent();
            lowered.insert(callee);
        }
    }
    for (Function *builtin : lowered)
        if (builtin->use_empty())
            builtin->eraseFromParent();
    // Clang does not say that a constant sampler has no effects, which would hinder the optimiser.
    if (Function *sampler = module.getFunction(constantSamplerFunction);
        sampler && sampler->isDeclaration()) {
        sampler->setDoesNotAccessMemory();
        sampler->setDoesNotThrow();
        sampler->setWillReturn();
    }
    // Optimised helpers may promise to touch only their arguments, and may now read the workgroup size.
    for (Function &function : module)
        if (!function.isDeclaration() && !Libclc::isCopy(function))
            forgetMemoryEffects(function);
}

bool parsePositive(StringRef text, unsigned &number) {
    return !text.getAsInteger(10, number) && number > 0;
}

} // namespace

std::string parseWorkgroupSize(StringRef text, WorkgroupSize &size) {
    SmallVector<StringRef> extents;
    text.split(extents, 'x');
    return std::ranges::equal(extents, size, parsePositive)
               ? ""
               : "the size must be three positive numbers, such as 8x8x1";
}

std::string MapResourcesPass::setParameter(StringRef parameter) {
    const auto [name, value] = parameter.split('=');
    if (name == "local-elements")
        return parsePositive(value, options_.localElements.emplace())
                   ? ""
                   : "the length must be a positive number";
    if (name != "local-size")
        return "there is no such parameter";
    return parseWorkgroupSize(value, options_.localSize.emplace());
}

void MapResourcesPass::printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) const {
    SmallVector<std::string> parameters;
    if (options_.localSize)
        parameters.push_back("local-size=" + printWorkgroupSize(*options_.localSize));
    if (options_.localElements)
        parameters.push_back("local-elements=" + std::to_string(*options_.localElements));
    stream << pipelineName << (parameters.empty() ? "" : "<" + join(parameters, ";") + ">");
}

PreservedAnalyses MapResourcesPass::run(Module &module, ModuleAnalysisManager &) {
    const Remarks remarks(pipelineName);
    const std::vector<KernelPlan> plans = planKernels(module, options_);
    Libclc library(module);
    if (!plans.empty())
        check(module, plans, library, remarks);
    if (plans.empty() || remarks.hasErrors())
        return PreservedAnalyses::all();

    const bool hasConstantBuffer = any_of(plans, [](const KernelPlan &plan) {
        return is_contained(plan.kernel->getFunctionType()->params(),
                            PointerType::get(plan.kernel->getContext(), space::constant));
    });
    retargetToVulkan(module);
    for (const KernelPlan &plan : plans)
        inlineKernelBody(*plan.kernel, remarks);
    keepOnlyUsedHelpers(module, remarks);
    lowerBuiltins(module, plans, library, remarks);
    for (const KernelPlan &plan : plans)
        makeEntryPoint(plan, remarks);
    moveToStorageSpace(module, hasConstantBuffer);
    return PreservedAnalyses::none();
}

} // namespace irscope
