#include "passes/resources/direct_resource_access.h"

#include "passes/remarks.h"
#include "passes/resources/functions.h"
#include "passes/resources/parameter_plan.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/IR/InstIterator.h>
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

/// Gives one name to the fetches of a binding that meet in a kernel. A helper has taken the name from one of
/// its kernels, and later passes tell resources apart by name.
void shareNames(Module &module) {
    EquivalenceClasses<CallInst *> names;
    std::vector<CallInst *> all;
    for (Function &kernel : make_filter_range(module, isEntryPoint)) {
        std::vector<CallInst *> bindings;
        for (Function *function : callOrder({&kernel}).calleesFirst)
            for (Instruction &instruction : instructions(*function)) {
                if (!isSameBinding(instruction, instruction))
                    continue;
                CallInst *fetch = all.emplace_back(cast<CallInst>(&instruction));
                const auto same =
                    find_if(bindings, [&](CallInst *each) { return isSameBinding(*each, *fetch); });
                CallInst *first = same == bindings.end() ? bindings.emplace_back(fetch) : *same;
                names.unionSets(first, fetch);
            }
    }
    for (CallInst *fetch : all)
        fetch->setArgOperand(fetchNameOperand, names.getLeaderValue(fetch)->getArgOperand(fetchNameOperand));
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
            reportKeptParameter(remarks, *parameter->getParent(), *parameter, reason);

    // Each fetch is inserted at the top, so this leaves them in the order of the parameters.
    for (const auto &[parameter, info] : reverse(plan.direct))
        fetchDirectly(*parameter, info);
    const bool copied = specialize_ && specializeHelpers(module, plan, fetches, remarks);
    if (!copied && plan.direct.empty())
        return PreservedAnalyses::all();
    shareNames(module);
    return PreservedAnalyses::none();
}

} // namespace irscope
