/// Runs the rewrites of legalize-vulkan, which include those of `legalize-vectors<vulkan>`:
/// - Helpers that take or return a pointer, handle or struct are inlined.
/// - Pointers become 32-bit indices. An access that may touch several objects becomes a branch with one
///   access for each.
/// - An object that is accessed as another type, or has members that are too narrow, becomes integers with
///   the same bytes. Vectors of three elements in a buffer get four.
/// - Tables and internal variables become private to each invocation.
/// - Aggregate values, `memcpy`, `memmove` and `memset` become accesses of members or words.
/// - Maths intrinsics become libclc's functions, unless the flag `afn` allows Vulkan's own.
/// - Attributes and debug variables are dropped. Source lines and fast-math flags stay.
#include "passes/vulkan/legalize_vulkan.h"

#include "passes/builtins/lowering.h"
#include "passes/images/image_functions.h"
#include "passes/resources/functions.h"
#include "passes/resources/interface.h"
#include "passes/types/aggregates.h"
#include "passes/types/legal_types.h"
#include "passes/vulkan/addresses.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace irscope {
namespace {

auto definitions(Module &module) {
    return make_filter_range(module, [](const Function &function) { return !function.isDeclaration(); });
}

void checkEntryPoints(Module &module, const Remarks &remarks) {
    for (const Function &function : definitions(module)) {
        const char *problem = nullptr;
        if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
            problem = "this is still an OpenCL kernel; map-resources makes an entry point of it";
        else if (!isEntryPoint(function))
            continue;
        else if (function.getFnAttribute("hlsl.shader").getValueAsString() != "compute" ||
                 !function.hasFnAttribute("hlsl.numthreads"))
            problem = "only compute entry points with a workgroup size are supported";
        else if (!function.arg_empty() || !function.getReturnType()->isVoidTy() ||
                 any_of(function.users(), IsaPred<CallBase>))
            problem = "an entry point has no parameters, no result and no callers";
        else if (!module.getTargetTriple().isVulkanOS())
            problem = "the module's target triple is not a Vulkan one";
        if (problem)
            remarks.error(function, problem);
    }
    if (!remarks.hasErrors() && none_of(module, isEntryPoint))
        remarks.error(
            *definitions(module).begin(),
            "the module has no kernel; to make one of a plain function, run wrap-kernels<kernel=NAME>");
}

/// Returns true if the signature has a pointer, handle or aggregate, which Vulkan cannot pass.
bool mustBeInlined(const Function &function) {
    return !all_of(function.getFunctionType()->subtypes(), [](const Type *type) {
        return type->isVoidTy() || type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
    });
}

void inlineHelpers(ArrayRef<Function *> calleesFirst, const Remarks &remarks) {
    for (Function *helper : calleesFirst)
        for (User *user : make_early_inc_range(helper->users())) {
            auto *call = dyn_cast<CallInst>(user);
            if (!call || call->getCalledFunction() != helper || !mustBeInlined(*helper))
                continue;
            remarks.passed(*call, "Inlined",
                           "inlines " + ValueNames()(*helper) + " into " +
                               ValueNames()(*call->getFunction()) +
                               ": it takes or returns a pointer, a handle or a struct");
            // A call that stays is refused later, for its operands.
            InlineFunctionInfo info;
            InlineFunction(*call, info, false, nullptr, false);
        }
}

void promoteSlots(Function &function) {
    DominatorTree dominators(function);
    while (true) {
        SmallVector<AllocaInst *> slots;
        for (Instruction &instruction : function.getEntryBlock())
            if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && isAllocaPromotable(slot))
                slots.push_back(slot);
        if (slots.empty())
            return;
        PromoteMemToReg(slots, dominators);
    }
}

/// Drops the attributes, flags and metadata that the rewriting may make untrue, and `optnone`, which would
/// disable the passes that follow.
void dropAnnotations(Function &function) {
    AttrBuilder kept(function.getContext());
    for (const Attribute attribute : function.getAttributes().getFnAttrs())
        if (attribute.isStringAttribute()
                ? attribute.getKindAsString().starts_with("hlsl.") ||
                      attribute.getKindAsString().starts_with("irscope.")
                : is_contained({Attribute::Convergent, Attribute::NoInline}, attribute.getKindAsEnum()))
            kept.addAttribute(attribute);
    function.setAttributes(AttributeList::get(function.getContext(), AttributeList::FunctionIndex, kept));
    function.setCallingConv(CallingConv::C);
    function.setComdat(nullptr);
    function.setLinkage(isEntryPoint(function) ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
    const unsigned arguments = function.getContext().getMDKindID(argumentsMetadata);
    function.eraseMetadataIf(
        [&](unsigned kind, MDNode *) { return kind != LLVMContext::MD_dbg && kind != arguments; });
    for (Instruction &instruction : instructions(function)) {
        instruction.dropUnknownNonDebugMetadata();
        instruction.dropDbgRecords();
        if (!isa<FPMathOperator>(instruction))
            instruction.dropPoisonGeneratingFlags();
        if (auto *call = dyn_cast<CallInst>(&instruction)) {
            call->setAttributes({});
            call->setCallingConv(CallingConv::C);
            call->setTailCall(false);
        }
    }
}

/// A driver may assume anything of a path that reaches `OpUnreachable`, so each path ends in a return.
void returnInsteadOfUnreachable(Function &function) {
    Type *result = function.getReturnType();
    for (BasicBlock &block : function)
        if (isa<UnreachableInst>(block.getTerminator()))
            ReplaceInstWithInst(
                block.getTerminator(),
                ReturnInst::Create(function.getContext(),
                                   result->isVoidTy() ? nullptr : Constant::getNullValue(result)));
}

void expandConstantExpressions(Module &module) {
    SmallVector<Constant *> roots(make_pointer_range(module.globals()));
    for (Function &function : module)
        for (Instruction &instruction : instructions(function))
            for (Value *operand : instruction.operands())
                if (auto *expression = dyn_cast<ConstantExpr>(operand); expression && expression->isCast())
                    roots.push_back(expression->getOperand(0));
    erase_if(roots, [](const Constant *root) { return !root->hasUseList(); });
    convertUsersOfConstantsToInstructions(roots);
}

void legalize(Module &module, unsigned storageBits, const Remarks &remarks) {
    checkEntryPoints(module, remarks);
    if (remarks.hasErrors())
        return;
    keepOnlyReachable(module);
    makeMathsPrecise(module, remarks);
    if (remarks.hasErrors())
        return;
    const CallOrder order = callOrder(to_vector(make_pointer_range(make_filter_range(module, isEntryPoint))));
    if (order.recursiveCall) {
        remarks.refuse(*order.recursiveCall, "Vulkan has no recursion");
        return;
    }
    inlineHelpers(order.calleesFirst, remarks);
    keepOnlyReachable(module);
    for (Function &function : definitions(module)) {
        EliminateUnreachableBlocks(function);
        returnInsteadOfUnreachable(function);
        promoteSlots(function);
        splitPointerArrays(function, remarks);
        promoteSlots(function);
        dropAnnotations(function);
    }
    lowerImageFunctions(module, remarks);
    if (remarks.hasErrors() || legalizeTypes(module, {.isVulkan = true}, remarks).refused)
        return;

    for (Function &function : definitions(module)) {
        simplifyMemoryOperations(function, remarks);
        rewriteOperations(function, remarks);
    }
    expandConstantExpressions(module);
    for (Function &function : definitions(module)) {
        eraseDeadCode(function);
        checkOperations(function, remarks);
    }
    ObjectTable objects;
    std::vector<MemoryAccess> accesses;
    for (Function &function : definitions(module))
        if (!remarks.hasErrors())
            resolveAddresses(function, objects, accesses, remarks);
    if (!remarks.hasErrors())
        rewriteAccesses(objects, accesses, storageBits, remarks);
    if (remarks.hasErrors())
        return;
    for (Function &function : definitions(module)) {
        // A compare-and-swap that was copied for several objects, or made plain, has left a pair behind.
        splitAggregates(function, [](Type *) { return true; });
        preferWords(function);
        eraseDeadCode(function);
    }
    keepOnlyReachable(module);
}

} // namespace

std::string LegalizeVulkanPass::setParameter(StringRef parameter) {
    if (!parameter.consume_front("storage-bits="))
        return "there is no such parameter";
    return !parameter.getAsInteger(10, storageBits_) && is_contained({8U, 16U, 32U}, storageBits_)
               ? ""
               : "the width must be 8, 16 or 32";
}

void LegalizeVulkanPass::printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) const {
    stream << pipelineName
           << (storageBits_ == 8 ? "" : "<storage-bits=" + std::to_string(storageBits_) + ">");
}

PreservedAnalyses LegalizeVulkanPass::run(Module &module, ModuleAnalysisManager &) {
    if (definitions(module).empty())
        return PreservedAnalyses::all();
    legalize(module, storageBits_, Remarks(pipelineName));
    return PreservedAnalyses::none();
}

} // namespace irscope
