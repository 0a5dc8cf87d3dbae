#include "passes/allocations/lower_allocations.h"

#include "passes/allocations/calls.h"
#include "passes/allocations/frame.h"
#include "passes/remarks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irscope {
namespace {

using namespace allocations;

/// Returns the target's vector alignment, but at least that of `malloc`, on which raised buffers rely.
Align vectorAlignment(const TargetTransformInfo &target) {
    const uint64_t bits = target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector);
    return Align(PowerOf2Ceil(std::max<uint64_t>(bits / 8, 16)));
}

void checkMarkersAreOnlyCalled(ArrayRef<Function *> markers, const Remarks &remarks) {
    for (const Function *marker : markers) {
        for (const Use &use : marker->uses()) {
            if (const auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
                continue;
            const Value *where = isa<Instruction>(use.getUser()) ? cast<Value>(use.getUser()) : marker;
            remarks.error(*where,
                          "the address of " + ValueNames()(*marker) + " is taken, but it can only be called");
        }
    }
}

void checkHookTypes(const Function &user, const Remarks &remarks) {
    for (const Hook hook : {Hook::Malloc, Hook::Free, Hook::Error}) {
        const GlobalValue *existing = user.getParent()->getNamedValue(nameOf(hook));
        FunctionType *type = typeOf(hook, *user.getParent());
        if (existing && (!isa<Function>(existing) || existing->getValueType() != type))
            remarks.error(user, formatv("@{0} must be a function of the type {1}", nameOf(hook), *type));
    }
}

std::string describePlacement(const Buffer &buffer) {
    if (buffer.placement == Placement::Register)
        return "in a register";
    if (buffer.placement == Placement::Heap)
        return "on the heap";
    return formatv("in {0} slot {1}", buffer.placement == Placement::Stack ? "stack" : "pseudostack",
                   buffer.slot);
}

void emitRemarks(const Plan &plan, const Remarks &remarks) {
    for (const Buffer &buffer : plan.buffers) {
        const std::string size = !buffer.isConstant ? ""
                                 : buffer.constantBytes == 1
                                     ? " (1 byte)"
                                     : " (" + utostr(buffer.constantBytes) + " bytes)";
        remarks.passed(*buffer.marker, "Placed",
                       "put '" + buffer.name + "'" + size + " " + describePlacement(buffer) + ": " +
                           buffer.reason);
        if (buffer.placement == Placement::Pseudostack && plan.restoresStack)
            remarks.missed(
                *buffer.marker, "NoRealStack",
                "'" + buffer.name +
                    "' always takes heap memory: the function has a variable-length array or another "
                    "llvm.stackrestore, which would take the slot's stack away");
    }
    for (const CallBase *marker : plan.unreachableMarkers)
        remarks.passed(*marker, "Unreachable",
                       "removed a call of @" + nameOf(*markerCalledBy(*marker)).str() + ": it can never run");
}

/// Returns true if `noinline` on the function would be invalid, or overruled by one of its calls.
bool mustBeInlined(const Function &function) {
    return function.hasFnAttribute(Attribute::AlwaysInline) ||
           any_of(function.users(), [&](const User *user) {
               const auto *call = dyn_cast<CallBase>(user);
               return call && call->getCalledFunction() == &function &&
                      call->hasFnAttr(Attribute::AlwaysInline);
           });
}

bool isRaisedToStack(const Buffer &buffer) {
    return buffer.hasOriginalCalls && buffer.placement == Placement::Stack;
}

/// Plans callees first, so that each function knows how much stack their raised buffers take. Returns the
/// plans in the module's order, or nothing if there are errors.
std::optional<std::vector<Plan>> planModule(Module &module, const Limits &limits, const Remarks &remarks) {
    DenseMap<const Function *, std::optional<Plan>> plans;
    std::vector<uint64_t> budgetLeft; // By component.
    for (const CallComponent &component : findCallComponents(module)) {
        StackBudget budget{limits.raisedStack};
        for (const unsigned callee : component.callees)
            budget.bytes = std::min(budget.bytes, budgetLeft[callee]);
        for (Function *function : component.definitions) {
            if (none_of(instructions(*function), [](const Instruction &one) { return markerCalledBy(one); }))
                continue;
            budget.obstacle =
                component.mayRecurse(*function) ? "it has been inlined into a function that may be recursive"
                : mustBeInlined(*function) ? "its function is always inlined, perhaps into a recursive one"
                                           : nullptr;
            plans[function] = planAllocations(*function, limits, budget, remarks);
        }
        budgetLeft.push_back(budget.bytes);
    }
    std::vector<Plan> result;
    for (const Function &function : module) {
        const auto plan = plans.find(&function);
        if (plan == plans.end())
            continue;
        std::optional<Plan> &found = plan->second;
        if (!found)
            return std::nullopt;
        result.push_back(std::move(*found));
    }
    return result;
}

} // namespace

std::string LowerAllocationsPass::setParameter(StringRef parameter) {
    if (parameter == "large-buffers") {
        options_.largeBuffers = true;
        return {};
    }
    const auto [key, value] = parameter.split('=');
    if (key != "stack-limit")
        return "there is no such parameter";
    if (value.getAsInteger(10, options_.stackLimit) || options_.stackLimit > INT32_MAX)
        return "it must be a number of bytes from 0 to " + utostr(INT32_MAX);
    return {};
}

void LowerAllocationsPass::printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) const {
    SmallVector<std::string, 2> parameters;
    if (options_.largeBuffers)
        parameters.emplace_back("large-buffers");
    if (options_.stackLimit != Options::defaultStackLimit)
        parameters.push_back("stack-limit=" + utostr(options_.stackLimit));
    stream << pipelineName << (parameters.empty() ? "" : "<" + join(parameters, ";") + ">");
}

PreservedAnalyses LowerAllocationsPass::run(Module &module, ModuleAnalysisManager &analyses) {
    SmallVector<Function *, 3> markers;
    for (Function &function : module)
        if (asMarker(function) && !function.use_empty())
            markers.push_back(&function);
    if (markers.empty())
        return PreservedAnalyses::all();

    const Remarks remarks(pipelineName);
    const Limits limits(options_, module.getDataLayout());
    checkMarkersAreOnlyCalled(markers, remarks);
    std::optional<std::vector<Plan>> planned = planModule(module, limits, remarks);
    if (!planned)
        return PreservedAnalyses::all();
    std::vector<Plan> &plans = *planned;
    if (const auto user = find_if(plans, [](const Plan &plan) { return plan.canFail; }); user != plans.end())
        checkHookTypes(*user->function, remarks);
    if (remarks.hasErrors())
        return PreservedAnalyses::all();

    auto &ofFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    Runtime runtime(module);
    for (Plan &plan : plans) {
        emitRemarks(plan, remarks);
        // Inlining, here or at link time, could put these buffers into each frame of a recursion.
        if (any_of(plan.buffers, isRaisedToStack))
            plan.function->addFnAttr(Attribute::NoInline);
        rewrite(plan, limits, vectorAlignment(ofFunctions.getResult<TargetIRAnalysis>(*plan.function)),
                runtime);
    }
    // The program may call the hooks itself, for memory that it passes to `irscope.adopt`.
    for (const Hook hook : {Hook::Malloc, Hook::Free, Hook::Error})
        if (const Function *declared = module.getFunction(nameOf(hook));
            declared && declared->getFunctionType() == typeOf(hook, module))
            (void)runtime.hook(hook);
    for (Function *marker : markers) {
        ofFunctions.clear(*marker, marker->getName());
        marker->eraseFromParent();
    }
    return PreservedAnalyses::none();
}

} // namespace irscope
