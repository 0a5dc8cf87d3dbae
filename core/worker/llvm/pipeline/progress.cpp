#include "worker/llvm/pipeline/progress.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace irscope {

void PipelineProgress::mark(const PassTag &tag, const Unit &unit, std::uint32_t advance) {
    if (walksCallGraph_)
        for (const llvm::Function *function : unit.functions)
            functions_[function] = tag.loopAdaptorIndex + advance;
    if (unit.header)
        loops_[unit.header] = tag.passIndex + advance;
    if (unit.header || tag.setsUpLoops)
        setUps_[unit.functions.front()] = std::min(tag.passIndex - tag.loopAdaptorIndex, 2U);
}

void PipelineProgress::passStarted(const PassTag &tag, const Unit &unit) {
    mark(tag, unit, 1);
    for (const llvm::Function *function : unit.functions)
        done_.erase(function);
    if (unit.header)
        done_.erase(unit.header);
}

void PipelineProgress::beginAdaptor(const llvm::Function *loopsOf) {
    loopFunction_ = loopsOf;
    walksCallGraph_ |= !loopsOf;
}

void PipelineProgress::endAdaptor(const llvm::Function *loopsOf) {
    loopFunction_ = nullptr;
    if (!loops_.empty())
        loops_.clear();
    if (!loopsOf) {
        walksCallGraph_ = false;
        functions_.clear();
        setUps_.clear();
        round_.clear();
        dueForRound_.clear();
        done_.clear();
    } else if (stopped_ == Adaptor::None && setUps_.erase(loopsOf)) {
        for (const llvm::BasicBlock &block : *loopsOf)
            done_.erase(&block);
    }
}

bool PipelineProgress::beginRound(const llvm::Any &scc) {
    const Unit unit = unitOf(scc);
    if (stopped_ == Adaptor::None)
        round_.assign(unit.functions.begin(), unit.functions.end());
    bool isDue = false;
    for (const llvm::Function *function : unit.functions) {
        if (stopped_ == Adaptor::None)
            isDue |= dueForRound_.erase(function);
        else if (llvm::is_contained(round_, function))
            dueForRound_.insert(function);
    }
    return isDue;
}

bool PipelineProgress::hasVisited(const llvm::Function &function) const {
    return functions_.count(&function) != 0;
}

void PipelineProgress::stop(Adaptor adaptor) {
    stopped_ = adaptor;
    for (const auto &entry : loops_)
        done_[entry.first] = entry.second;
    if (adaptor == Adaptor::CallGraph)
        for (const auto &entry : functions_)
            done_[entry.first] = entry.second;
}

void PipelineProgress::checkLoopForm(llvm::Function &function) {
    const auto count = setUps_.find(&function);
    if (count == setUps_.end())
        return;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop *loop : loops.getLoopsInPreorder()) {
        if (!loop->isLoopSimplifyForm())
            count->second = 0;
        else if (!loop->isLCSSAForm(dominators))
            count->second = std::min(count->second, 1U);
    }
}

bool PipelineProgress::bypasses(const PassTag &tag, const llvm::Any &any) const {
    if (stopped_ != Adaptor::None || (done_.empty() && setUps_.empty()))
        return stopped_ != Adaptor::None;
    const Unit unit = unitOf(any);
    if (tag.setsUpLoops)
        return tag.passIndex - tag.loopAdaptorIndex < setUps_.lookup(unit.functions.front());
    if (unit.header)
        return tag.passIndex < done_.lookup(unit.header);
    return !unit.functions.empty() &&
           std::ranges::all_of(unit.functions, [&](const llvm::Function *function) {
               return tag.loopAdaptorIndex < done_.lookup(function);
           });
}

} // namespace irscope
