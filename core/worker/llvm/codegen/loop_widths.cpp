#include "worker/llvm/codegen/loop_widths.h"

#include "llvm_versions/ir.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace irscope {
namespace {

using namespace llvm::PatternMatch;

constexpr std::uint64_t widestLoop = 1024;

/// Returns how far a value moves in one iteration, up or down; 0 if that is no constant. For scalable
/// vectors it is the distance if vscale is 1.
std::uint64_t strideOf(const llvm::SCEV *value, const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
    const auto *recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
    if (!recurrence || recurrence->getLoop() != &loop)
        return 0;
    const llvm::SCEV *step = recurrence->getStepRecurrence(evolution);
    if (const auto *product = llvm::dyn_cast<llvm::SCEVMulExpr>(step);
        product && product->getNumOperands() == 2 && llvm::isa<llvm::SCEVVScale>(product->getOperand(1)))
        step = product->getOperand(0);
    const auto *constant = llvm::dyn_cast<llvm::SCEVConstant>(step);
    return constant ? constant->getAPInt().abs().getLimitedValue(UINT32_MAX) : 0;
}

/// An integer phi in a loop's header that moves by a constant, and that decides when the loop ends.
struct Counter {
    llvm::PHINode *phi = nullptr;
    std::uint64_t step = 0;
    bool startsAtZero = false;
    bool onlyCounts = false; ///< True if nothing but the exit test uses it.
};

Counter counterOf(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
    const auto endsLoop = [&](const llvm::User *user) {
        return llvm::isa<llvm::ICmpInst>(user) && llvm::any_of(user->users(), [&](const llvm::User *next) {
                   const auto *branch = llvm::dyn_cast<llvm::BranchInst>(next);
                   return branch && loop.contains(branch) && loop.isLoopExiting(branch->getParent());
               });
    };
    for (llvm::PHINode &phi : loop.getHeader()->phis()) {
        const std::uint64_t step =
            phi.getType()->isIntegerTy() ? strideOf(evolution.getSCEV(&phi), loop, evolution) : 0;
        const auto leadsToEnd = [&](const llvm::User *user) {
            return endsLoop(user) || llvm::any_of(user->users(), endsLoop);
        };
        if (step == 0 || step > widestLoop || llvm::none_of(phi.users(), leadsToEnd))
            continue;
        const auto onlyCounts = [&](const llvm::User *user) {
            return endsLoop(user) || llvm::all_of(user->users(), [&](const llvm::User *next) {
                       return next == &phi || endsLoop(next);
                   });
        };
        return {
            &phi, step,
            llvm::any_of(phi.incoming_values(), [](llvm::Value *value) { return match(value, m_Zero()); }),
            llvm::all_of(phi.users(), onlyCounts)};
    }
    return {};
}

/// The loads, or the stores, of one type that lie at constant distances from each other.
struct Accesses {
    const llvm::Instruction *first = nullptr;
    const llvm::SCEV *address = nullptr;
    std::uint64_t stride = 0;
    std::set<std::uint64_t> offsets; ///< Modulo the stride.

    /// Returns how many copies of a shorter pattern fill the stride.
    [[nodiscard]] std::uint64_t repeats() const {
        for (std::uint64_t count = offsets.size(); count > 1; --count)
            if (stride % count == 0 && llvm::all_of(offsets, [&](std::uint64_t offset) {
                    return offsets.contains((offset + stride / count) % stride);
                }))
                return count;
        return 1;
    }
};

std::vector<Accesses> accessesOf(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
    constexpr std::size_t mostGroups = 32;
    std::vector<Accesses> groups;
    for (llvm::BasicBlock *block : loop.blocks())
        for (llvm::Instruction &instruction : *block) {
            llvm::Value *pointer = llvm::getLoadStorePointerOperand(&instruction);
            const llvm::SCEV *address = pointer ? evolution.getSCEV(pointer) : nullptr;
            const std::uint64_t stride = address ? strideOf(address, loop, evolution) : 0;
            const auto joins = [&](Accesses &group) {
                const std::optional<llvm::APInt> distance =
                    group.first->getOpcode() == instruction.getOpcode() &&
                            versions::accessedTypeOf(*group.first) == versions::accessedTypeOf(instruction) &&
                            group.address->getType() == address->getType()
                        ? evolution.computeConstantDifference(address, group.address)
                        : std::nullopt;
                if (distance)
                    group.offsets.insert((distance->srem(std::int64_t(stride)) + stride) % stride);
                return distance.has_value();
            };
            if (stride != 0 && llvm::none_of(groups, joins) && groups.size() < mostGroups)
                groups.push_back({&instruction, address, stride, {0}});
        }
    return groups;
}

/// Returns true if the loop computes each value that the counter steps over, as an unrolled loop does.
bool visitsEachIndex(const Counter &counter) {
    llvm::SmallDenseSet<std::uint64_t, 8> offsets;
    for (llvm::User *user : counter.phi->users())
        if (const llvm::APInt *offset = nullptr;
            match(user, m_AddLike(m_Specific(counter.phi), m_APInt(offset))))
            offsets.insert(offset->abs().getLimitedValue(widestLoop));
    return llvm::all_of(llvm::seq<std::uint64_t>(1, counter.step),
                        [&](std::uint64_t offset) { return offsets.contains(offset); });
}

std::uint64_t unrollCountOf(const llvm::Loop &loop, const Counter &counter, llvm::ArrayRef<Accesses> groups) {
    std::uint64_t effects = 0;
    for (const llvm::BasicBlock *block : loop.blocks())
        effects += llvm::count_if(*block, std::mem_fn(&llvm::Instruction::mayHaveSideEffects));
    if (counter.step > 1 && effects % counter.step == 0 && (counter.onlyCounts || visitsEachIndex(counter)))
        return counter.step;
    std::uint64_t count = groups.empty() ? 1 : counter.step;
    for (const Accesses &group : groups)
        count = std::gcd(count, group.repeats());
    return count;
}

LoopWidth widthOf(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
    const Counter counter = counterOf(loop, evolution);
    const std::vector<Accesses> groups = accessesOf(loop, evolution);
    // After unrolling, the mark can be on an exit in place of the latch.
    const auto isMarked = [](const llvm::BasicBlock *block) {
        return llvm::findOptionMDForLoopID(block->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop),
                                           "llvm.loop.isvectorized");
    };
    if (llvm::none_of(loop.blocks(), isMarked)) {
        const auto count = std::uint32_t(unrollCountOf(loop, counter, groups));
        return {count, count == 1 && counter.onlyCounts &&
                           llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable") &&
                           !llvm::findOptionMDForLoop(&loop, "llvm.loop.mustprogress")};
    }
    // Strength reduction may have made the counter count bytes.
    std::uint64_t count = std::max<std::uint64_t>(counter.step, 1);
    // Older versions unroll the vector loop too. The unroller's counter then ends it, and the index comes
    // first.
    if (counter.phi && counter.phi->getName().starts_with("niter") &&
        loop.getHeader()->front().getType()->isIntegerTy())
        count = std::max(count, strideOf(evolution.getSCEV(&loop.getHeader()->front()), loop, evolution));
    const llvm::DataLayout &layout = loop.getHeader()->getDataLayout();
    for (const Accesses &group : groups)
        if (llvm::Type *type = versions::accessedTypeOf(*group.first); type->isVectorTy())
            count = std::clamp<std::uint64_t>(group.stride / layout.getTypeStoreSize(type->getScalarType()),
                                              1, count);
    // The vectoriser marks all its loops, and only the main one starts at the first element.
    return {std::uint32_t(count), !counter.startsAtZero || count == 1};
}

} // namespace

void findLoopWidths(llvm::Function &function, LoopWidths &widths) {
    if (function.isDeclaration())
        return;
    llvm::DominatorTree dominators(function);
    llvm::LoopInfo loops(dominators);
    if (loops.empty())
        return;
    const llvm::TargetLibraryInfoImpl names(versions::tripleOf(*function.getParent()));
    llvm::TargetLibraryInfo library(names);
    llvm::AssumptionCache assumptions(function);
    llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    llvm::SmallVector<std::pair<const llvm::Loop *, LoopWidth>> found;
    llvm::SmallPtrSet<const llvm::Loop *, 4> parentsOfWide;
    for (const llvm::Loop *loop : loops.getLoopsInPreorder())
        if (loop->isInnermost())
            if (const LoopWidth width = found.emplace_back(loop, widthOf(*loop, evolution)).second;
                width.sourceIterations > 1 && !width.isRemainder)
                parentsOfWide.insert(loop->getParentLoop());
    for (auto &[loop, width] : found) {
        width.isRemainder &= parentsOfWide.contains(loop->getParentLoop());
        for (const llvm::BasicBlock *block : loop->blocks())
            widths[block] = width;
    }
}

} // namespace irscope
