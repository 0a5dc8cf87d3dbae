#include "passes/resources/direct_resource_access.h"

#include "passes/remarks.h"
#include "passes/resources/functions.h"
#include "passes/resources/parameter_plan.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {
namespace {

void fetchDirectly(Argument &parameter, const PointerInfo &info) {
    IRBuilder<> builder(parameter.getContext());
    moveToEntry(builder, *parameter.getParent());
    Value *access = buildAccess(builder, info, parameter.getType());
    if (isa<Instruction>(access) && parameter.hasName())
        access->setName(parameter.getName() + ".direct");
    parameter.replaceAllUsesWith(access);
    forgetMemoryEffects(*parameter.getParent());
}

} // namespace

std::string DirectResourceAccessPass::setParameter(StringRef parameter) {
    if (parameter != "specialize")
        return "there is no such parameter";
    specialize_ = true;
    return {};
}

void DirectResourceAccessPass::printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) const {
    stream << pipelineName << (specialize_ ? "<specialize>" : "");
}

PreservedAnalyses DirectResourceAccessPass::run(Module &module, ModuleAnalysisManager &) {
    FetchCache fetches;
    const ParameterPlan plan = planParameters(module, fetches);

    const Remarks remarks(pipelineName);
    ValueNames names;
    for (const auto &[parameter, info] : plan.direct)
        remarks.passed(*parameter->getParent(), "DirectAccess",
                       names(*parameter->getParent()) + " now fetches " +
                           describeAccess(info, module.getDataLayout()) +
                           " itself: every call passes it for " + names(*parameter));
    for (const auto &[parameter, reason, becauseOfCalls] : plan.kept)
        if (!specialize_ || !becauseOfCalls)
            remarks.missed(*parameter->getParent(), "ParameterKept",
                           "kept " + names(*parameter) + " a parameter of " + names(*parameter->getParent()) +
                               ": " + reason);

    // Each fetch is inserted at the top, so this leaves them in the order of the parameters.
    for (const auto &[parameter, info] : reverse(plan.direct))
        fetchDirectly(*parameter, info);
    const bool copied = specialize_ && specializeHelpers(module, plan, fetches, remarks);
    return copied || !plan.direct.empty() ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace irscope
