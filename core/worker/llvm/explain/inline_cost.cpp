// Explains a call by the inliner's cost, its threshold, and the instructions that make up the cost.
#include "worker/llvm/explain/analysed_function.h"
#include "worker/llvm/record/unit.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>

namespace irscope {
namespace {

/// Returns what print<inline-cost> says of one call. Nothing else gives the cost of each instruction.
std::string printedCostOf(const AnalysedFunction &caller, const llvm::CallBase &call) {
    // The printer takes every direct call of the function. Its other calls are made indirect for a moment, in
    // a way that keeps their callees in use. In a recursive call that would change the callee too.
    const bool isRecursive = call.getCalledFunction() == &caller.function;
    std::size_t printed = 0;
    std::size_t earlier = 0;
    llvm::SmallVector<std::pair<llvm::CallBase *, llvm::Function *>> hidden;
    llvm::IRBuilder<> builder(call.getContext());
    for (llvm::Instruction &instruction : llvm::instructions(caller.function))
        if (auto *other = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            llvm::Function *callee = other->getCalledFunction();
            if (!callee || callee->isDeclaration())
                continue;
            if (other == &call)
                earlier = printed;
            else if (isRecursive)
                ++printed;
            else
                hidden.emplace_back(other, callee)
                    .first->setCalledOperand(builder.CreatePtrAdd(callee, builder.getInt32(1)));
        }
    std::string text;
    llvm::raw_string_ostream stream(text);
    llvm::InlineCostAnnotationPrinterPass(stream).run(caller.function, caller.analyses);
    for (const auto &[other, callee] : hidden) {
        other->setCalledOperand(callee);
        callee->removeDeadConstantUsers();
    }
    llvm::SmallVector<llvm::StringRef> reports;
    llvm::StringRef(text).split(reports, "      Analyzing call of ");
    return earlier + 1 < reports.size() ? reports[earlier + 1].str() : "";
}

std::int32_t numberAfter(llvm::StringRef text, llvm::StringRef label) {
    std::int32_t value = 0;
    llvm::StringRef rest = text.rsplit(label).second;
    return rest.consumeInteger(10, value) ? 0 : value;
}

/// The printer puts one comment above each of the callee's instructions.
std::vector<Explanation::CalleeInstruction> costsIn(llvm::StringRef printed, const llvm::Function &callee) {
    std::vector<std::int32_t> costs;
    for (const llvm::StringRef line : llvm::split(printed, '\n'))
        if (line.starts_with("; cost before = ") || line.starts_with("; No analysis for the instruction"))
            costs.push_back(numberAfter(line, "cost delta = "));
    std::vector<Explanation::CalleeInstruction> instructions;
    auto index = static_cast<std::uint32_t>(callee.arg_size());
    auto cost = costs.begin();
    for (const llvm::BasicBlock &block : callee) {
        ++index;
        for (std::size_t n = block.size(); n > 0 && cost != costs.end(); --n, ++index, ++cost)
            if (*cost != 0)
                instructions.push_back({LocalIndex{index}, *cost});
    }
    std::ranges::sort(instructions, {},
                      [](const auto &one) { return std::pair(-one.cost, one.instruction); });
    return instructions;
}

llvm::InlineCost decide(const AnalysedFunction &caller, llvm::CallBase &call, const std::string &level) {
    llvm::FunctionAnalysisManager &analyses = caller.analyses;
    llvm::InlineParams parameters = llvm::getInlineParams(level == "O3" ? 3 : 2, level == "Os"   ? 1
                                                                                 : level == "Oz" ? 2
                                                                                                 : 0);
    parameters.ComputeFullInlineCost = true;
    return llvm::getInlineCost(
        call, parameters, analyses.getResult<llvm::TargetIRAnalysis>(*call.getCalledFunction()),
        [&](llvm::Function &function) -> auto & {
            return analyses.getResult<llvm::AssumptionAnalysis>(function);
        },
        [&](llvm::Function &function) -> const auto & {
            return analyses.getResult<llvm::TargetLibraryAnalysis>(function);
        },
        [&](llvm::Function &function) -> auto & {
            return analyses.getResult<llvm::BlockFrequencyAnalysis>(function);
        },
        caller.get<llvm::ModuleAnalysisManagerFunctionProxy>().getCachedResult<llvm::ProfileSummaryAnalysis>(
            *caller.function.getParent()));
}

} // namespace

Explanation::Inlining explainCall(const AnalysedFunction &caller, llvm::CallBase &call,
                                  const std::string &level) {
    const llvm::Function *callee = call.getCalledFunction();
    if (!callee || callee->isDeclaration())
        return {};
    const std::string printed = printedCostOf(caller, call);
    const llvm::InlineCost decision = decide(caller, call, level);
    return {.callee = nameOf(*callee),
            .cost = numberAfter(printed, " Cost: "),
            .threshold = numberAfter(printed, " Threshold: "),
            .instructions = costsIn(printed, *callee),
            .inlines = static_cast<bool>(decision),
            .reason = decision.isVariable() ? "" : decision.getReason(),
            .decidingCost = decision.isVariable() ? decision.getCost() : 0,
            .decidingThreshold = decision.isVariable() ? decision.getThreshold() : 0};
}

} // namespace irscope
