#include "engine/llvm/progress.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace irscope {
namespace {

bool isEmptied(const llvm::Function &function) {
    return function.isDiscardableIfUnused() && function.use_empty() && function.size() == 1 &&
           llvm::isa<llvm::UnreachableInst>(function.front().front());
}

} // namespace

void Progress::mark(const PassTag &tag, const Unit &unit, std::uint32_t advance) {
    for (const llvm::Function *function : unit.functions)
        functions_[function] = tag.placeInFunction + advance;
    if (unit.header)
        loops_[unit.header] = tag.place + advance;
}

void Progress::approach(const PassTag &tag, const Unit &unit) {
    if (std::exchange(walk_, tag.walk) != tag.walk) {
        functions_.clear();
        walksCallGraph_ = false;
    }
    walksCallGraph_ |= unit.level == Level::Scc;
    if (!unit.header && !tag.setsUpLoops)
        loops_.clear();
    mark(tag, unit, 0);
}

void Progress::enter(const PassTag &tag, const Unit &unit) {
    // After an interruption, the first step need not be the one that was approached.
    approach(tag, unit);
    mark(tag, unit, 1);
    for (const llvm::Function *function : unit.functions)
        done_.erase(function);
    if (unit.header)
        done_.erase(unit.header);
}

void Progress::interrupt(llvm::Module &module) {
    for (llvm::Function &function : llvm::make_early_inc_range(module))
        if (walksCallGraph_ && functions_.count(&function) != 0 && isEmptied(function))
            function.eraseFromParent();
    interruptedWalk_ = walk_;
    done_.clear();
    for (const Marks *marks : {&functions_, &loops_})
        for (const auto &entry : *marks)
            done_[entry.first] = entry.second;
}

bool Progress::isDone(const PassTag &tag, const llvm::Any &any) const {
    if (tag.walk != interruptedWalk_ || done_.empty())
        return tag.walk < interruptedWalk_;
    const Unit unit = unitOf(any);
    if (unit.header)
        return tag.place < done_.lookup(unit.header);
    return !unit.functions.empty() &&
           std::ranges::all_of(unit.functions, [&](const llvm::Function *function) {
               return tag.placeInFunction < done_.lookup(function);
           });
}

} // namespace irscope
