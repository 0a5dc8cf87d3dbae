#include "worker/llvm/explain/module_analyses.h"

#include "worker/common/channel.h"
#include "worker/llvm/driver/load.h"
#include "worker/llvm/driver/opt_setup.h"
#include "worker/llvm/explain/analysed_function.h"
#include "worker/llvm/record/diagnostics.h"

#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/IR/Module.h>

namespace irscope {
namespace {

/// Finds a function by its name, or an unnamed one by the number that it is printed with.
llvm::Function *findFunction(llvm::Module &module, const std::string &name) {
    if (llvm::Function *named = module.getFunction(name))
        return named;
    for (llvm::Function &function : module)
        if (!function.hasName() && function.getNameOrAsOperand() == '@' + name)
            return &function;
    return nullptr;
}

} // namespace

Locals::Locals(llvm::Function &function) {
    llvm::append_range(values_, llvm::make_pointer_range(function.args()));
    for (llvm::BasicBlock &block : function) {
        values_.push_back(&block);
        llvm::append_range(values_, llvm::make_pointer_range(block));
    }
    for (const auto [index, value] : llvm::enumerate(values_)) {
        indices_[value] = static_cast<LocalIndex>(index);
        if (!value->getType()->isVoidTy())
            value->setName(llvm::Twine(Explanation::localPrefix) + llvm::Twine(index));
    }
}

llvm::Value *Locals::operator[](LocalIndex index) const {
    return number(index) < values_.size() ? values_[number(index)] : nullptr;
}

struct ModuleAnalyses::State {
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module;
    std::optional<OptSetup> setup;
    std::map<const llvm::Function *, AnalysedFunction> functions;
};

ModuleAnalyses::ModuleAnalyses(const std::string &bitcode, Channel &channel)
    : state_(std::make_unique<State>()) {
    state_->context.setDiagnosticHandler(std::make_unique<Diagnostics>(channel));
    state_->module = channel.require(parseOwnBitcode("the module", bitcode, state_->context));
    OptSetup &setup = state_->setup.emplace(*state_->module);
    if (setup.refusal())
        channel.finish(*setup.refusal());
    setup.optimiser().analyses().getResult<llvm::ProfileSummaryAnalysis>(*state_->module);
}

ModuleAnalyses::~ModuleAnalyses() = default;

Result<Explanation> ModuleAnalyses::answer(const Question &question) {
    llvm::Function *function = findFunction(*state_->module, question.function);
    if (!function || function->isDeclaration())
        return Failure{question.function + " has no body at this step"};
    llvm::FunctionAnalysisManager &analyses =
        state_->setup->optimiser()
            .analyses()
            .getResult<llvm::FunctionAnalysisManagerModuleProxy>(*state_->module)
            .getManager();
    const AnalysedFunction &owner =
        state_->functions.try_emplace(function, *function, analyses).first->second;
    llvm::Value *value = owner.locals[question.value];
    if (owner.locals.size() != question.localCount || !value)
        return Failure{"a second run to this step gave " + question.function +
                       " other code, so the passes or the input are not the same each time"};

    Explanation explanation{.uniformity = uniformityOf(owner, *value),
                            .accessesMemory = accessesMemory(*value)};
    explainValue(owner, *value, explanation);
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
    const llvm::BasicBlock *block =
        instruction ? instruction->getParent() : llvm::dyn_cast<llvm::BasicBlock>(value);
    if (llvm::Loop *loop = block ? owner.get<llvm::LoopAnalysis>().getLoopFor(block) : nullptr)
        explanation.loop = explainLoop(owner, *loop);
    if (instruction && instruction->mayReadFromMemory())
        explanation.clobber = clobberOf(owner, *instruction);
    if (const llvm::Value *other = owner.locals[question.other])
        explanation.alias = aliasOf(owner, *value, *other);
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(value))
        explanation.inlining = explainCall(owner, *call, question.level);
    return explanation;
}

} // namespace irscope
