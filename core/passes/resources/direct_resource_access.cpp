#include "passes/resources/direct_resource_access.h"

#include "passes/remarks.h"
#include "passes/resources/functions.h"
#include "passes/resources/specialize.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {
namespace {

void fetchDirectly(Argument &parameter, const Place &place) {
    IRBuilder<> builder(parameter.getContext());
    moveToEntry(builder, *parameter.getParent());
    Value *access = buildAccess(builder, place, parameter.getType());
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
    Roots roots;
    const ParameterPlan plan = planParameters(module, roots);

    const Remarks remarks(pipelineName);
    Names names;
    for (const auto &[parameter, place] : plan.direct)
        remarks.did(*parameter->getParent(), "DirectAccess",
                    names(*parameter->getParent()) + " now fetches " +
                        describeAccess(place, module.getDataLayout()) + " itself: every call passes it for " +
                        names(*parameter));
    for (const auto &[parameter, reason, becauseOfCalls] : plan.kept)
        if (!specialize_ || !becauseOfCalls)
            remarks.missed(*parameter->getParent(), "ParameterKept",
                           "kept " + names(*parameter) + " a parameter of " + names(*parameter->getParent()) +
                               ": " + reason);

    // Each fetch goes to the top, so this leaves them in the order of the parameters.
    for (const auto &[parameter, place] : reverse(plan.direct))
        fetchDirectly(*parameter, place);
    const bool copied = specialize_ && specializeHelpers(module, plan, roots, remarks);
    return copied || !plan.direct.empty() ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace irscope
