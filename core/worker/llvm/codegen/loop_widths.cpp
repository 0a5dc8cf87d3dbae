#include "worker/llvm/codegen/loop_widths.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace irscope {
namespace {

using namespace llvm::PatternMatch;

constexpr std::uint64_t widestLoop = 1024;

/// A phi in a loop's header that grows by a constant, and that decides when the loop ends.
struct Counter {
    llvm::PHINode *phi = nullptr;
    std::uint64_t step = 1; ///< For scalable vectors, the step if vscale is 1.
    bool startsAtZero = false;
    bool onlyCounts = false; ///< True if nothing but the exit test uses it.
};

Counter counterOf(const llvm::Loop &loop) {
    llvm::BasicBlock *latch = loop.getLoopLatch();
    const auto *branch = latch ? llvm::dyn_cast<llvm::BranchInst>(latch->getTerminator()) : nullptr;
    const auto *test =
        branch && branch->isConditional() ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
    for (llvm::PHINode &phi : loop.getHeader()->phis()) {
        llvm::Value *next = test ? phi.getIncomingValueForBlock(latch) : nullptr;
        llvm::Value *increment = nullptr;
        if (!next || !match(next, m_c_Add(m_Specific(&phi), m_Value(increment))) ||
            (!llvm::is_contained(test->operands(), next) && !llvm::is_contained(test->operands(), &phi)))
            continue;
        std::uint64_t step = 1;
        if (match(increment, m_Shl(m_VScale(), m_ConstantInt(step))))
            step = std::uint64_t{1} << step % 64;
        else if (!match(increment, m_CombineOr(m_ConstantInt(step), m_Mul(m_VScale(), m_ConstantInt(step)))))
            continue;
        const auto isExitTest = [&](const llvm::User *user) {
            return user == test || user == next || user == &phi;
        };
        return {
            &phi, step == 0 || step > widestLoop ? 1 : step,
            llvm::any_of(phi.incoming_values(), [](llvm::Value *value) { return match(value, m_Zero()); }),
            llvm::all_of(phi.users(), isExitTest) && llvm::all_of(next->users(), isExitTest)};
    }
    return {};
}

/// Returns true if the loop computes each value that the counter steps over, as an unrolled loop does.
bool visitsEachIndex(const Counter &counter) {
    llvm::SmallDenseSet<std::uint64_t, 8> offsets;
    for (llvm::User *user : counter.phi->users())
        if (std::uint64_t offset = 0; match(user, m_AddLike(m_Specific(counter.phi), m_ConstantInt(offset))))
            offsets.insert(offset);
    return llvm::all_of(llvm::seq<std::uint64_t>(1, counter.step),
                        [&](std::uint64_t offset) { return offsets.contains(offset); });
}

LoopWidth widthOf(const llvm::Loop &loop) {
    const Counter counter = counterOf(loop);
    const auto step = static_cast<std::uint32_t>(counter.step);
    // The vectoriser marks all its loops, and only the main one starts at the first element.
    if (llvm::getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized"))
        return {llvm::isPowerOf2_32(step) ? step : 1,
                !counter.startsAtZero || step == 1 || !llvm::isPowerOf2_32(step)};
    if (step > 1)
        return {counter.onlyCounts || visitsEachIndex(counter) ? step : 1};
    return {1, counter.onlyCounts && llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable") &&
                   !llvm::findOptionMDForLoop(&loop, "llvm.loop.mustprogress")};
}

} // namespace

void findLoopWidths(llvm::Function &function, LoopWidths &widths) {
    if (function.isDeclaration())
        return;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop *loop : loops.getLoopsInPreorder())
        if (loop->isInnermost())
            for (const LoopWidth width = widthOf(*loop); const llvm::BasicBlock *block : loop->blocks())
                widths[block] = width;
}

} // namespace irscope
