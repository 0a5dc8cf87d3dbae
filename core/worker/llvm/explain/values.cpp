// Explains a value by its known bits, range and SCEV, and a loop by its trip counts and dependences.
#include "worker/llvm/explain/analysed_function.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Support/ScopedPrinter.h>

namespace irscope {
namespace {

/// Returns an empty text for what SCEV cannot compute. An expression shares its parts, and its text does not.
std::string textOf(const llvm::SCEV *scev) {
    constexpr unsigned largest = 2000;
    if (llvm::isa<llvm::SCEVCouldNotCompute>(scev))
        return {};
    return scev->getExpressionSize() > largest ? "(too long to print)" : llvm::to_string(*scev);
}

/// A loop's body runs once more than its back edge is taken.
std::string tripCountOf(const llvm::SCEV *backEdges, llvm::ScalarEvolution &evolution) {
    if (const auto *constant = llvm::dyn_cast<llvm::SCEVConstant>(backEdges)) {
        const llvm::APInt &taken = constant->getAPInt();
        return llvm::toString(taken.zext(taken.getBitWidth() + 1) + 1, 10, /*Signed=*/false);
    }
    if (llvm::isa<llvm::SCEVCouldNotCompute>(backEdges))
        return {};
    const std::string sum = textOf(evolution.getAddExpr(backEdges, evolution.getOne(backEdges->getType())));
    const llvm::APInt most = evolution.getUnsignedRangeMax(backEdges);
    // In a narrow type the sum can wrap round to 0.
    return most.isAllOnes() && most.getBitWidth() < 32
               ? textOf(evolution.getTripCountFromExitCount(backEdges))
               : sum;
}

AnalysedFunction::ScevText describe(llvm::Value &value, llvm::ScalarEvolution &evolution) {
    const llvm::SCEV *scev = evolution.getSCEV(&value);
    return {textOf(scev), llvm::to_string(evolution.getUnsignedRange(scev)),
            llvm::to_string(evolution.getSignedRange(scev))};
}

std::string maskOf(const llvm::APInt &bits) {
    return llvm::toString(bits, 16, /*Signed=*/false, /*formatAsCLiteral=*/true, /*UpperCase=*/false);
}

} // namespace

AnalysedFunction::AnalysedFunction(llvm::Function &function, llvm::FunctionAnalysisManager &analyses)
    : function(function), analyses(analyses) {
    llvm::ScalarEvolution &evolution = get<llvm::ScalarEvolutionAnalysis>();
    const llvm::LoopInfo &loopInfo = get<llvm::LoopAnalysis>();
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
        if (!evolution.isSCEVable(instruction.getType()) || llvm::isa<llvm::CmpInst>(instruction))
            continue;
        scevs[&instruction] = describe(instruction, evolution);
        // The printer also asks for the value where it is used and after its loop, which can add flags.
        const llvm::SCEV *scev = evolution.getSCEV(&instruction);
        const llvm::Loop *loop = loopInfo.getLoopFor(instruction.getParent());
        if (const llvm::SCEV *atUse = evolution.getSCEVAtScope(scev, loop);
            atUse != scev && !llvm::isa<llvm::SCEVCouldNotCompute>(atUse)) {
            (void)evolution.getUnsignedRange(atUse);
            (void)evolution.getSignedRange(atUse);
        }
        if (loop)
            evolution.getSCEVAtScope(scev, loop->getParentLoop());
    }
    const llvm::SmallVector<llvm::Loop *, 4> all = loopInfo.getLoopsInPreorder();
    for (const llvm::Loop *loop : all)
        loops[loop] = {.header = locals.indexOf(loop->getHeader()),
                       .depth = loop->getLoopDepth(),
                       .backedgeTakenCount = textOf(evolution.getBackedgeTakenCount(loop)),
                       .maxTripCount =
                           tripCountOf(evolution.getConstantMaxBackedgeTakenCount(loop), evolution),
                       .isInnermost = loop->isInnermost()};
    for (const llvm::Loop *loop : all)
        loops[loop].tripCount = tripCountOf(evolution.getBackedgeTakenCount(loop), evolution);
    for (llvm::Argument &argument : function.args())
        if (evolution.isSCEVable(argument.getType()))
            scevs[&argument] = describe(argument, evolution);
}

void explainValue(const AnalysedFunction &owner, llvm::Value &value, Explanation &explanation) {
    llvm::Type *type = value.getType();
    if (!type->isIntOrIntVectorTy() && !type->isPtrOrPtrVectorTy())
        return;
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    llvm::Instruction *context = instruction ? instruction : &owner.function.getEntryBlock().front();
    const llvm::KnownBits bits =
        llvm::computeKnownBits(&value, owner.function.getDataLayout(), &owner.get<llvm::AssumptionAnalysis>(),
                               context, &owner.get<llvm::DominatorTreeAnalysis>());
    explanation.knownZero = maskOf(bits.Zero);
    explanation.knownOne = maskOf(bits.One);
    explanation.knownBits = llvm::to_string(bits);

    const auto scev = owner.scevs.find(&value);
    if (scev != owner.scevs.end()) {
        explanation.scev = scev->second.expression;
        explanation.unsignedRange = scev->second.unsignedRange;
        explanation.signedRange = scev->second.signedRange;
    }
    if (!type->isIntOrIntVectorTy())
        return;
    llvm::ConstantRange range =
        owner.get<llvm::LazyValueAnalysis>().getConstantRange(&value, context, /*UndefAllowed=*/false);
    if (!bits.hasConflict())
        range = range.intersectWith(llvm::ConstantRange::fromKnownBits(bits, /*IsSigned=*/false));
    if (llvm::ScalarEvolution &evolution = owner.get<llvm::ScalarEvolutionAnalysis>();
        scev != owner.scevs.end())
        range = range.intersectWith(evolution.getUnsignedRange(evolution.getSCEV(&value)))
                    .intersectWith(evolution.getSignedRange(evolution.getSCEV(&value)));
    explanation.range = llvm::to_string(range);
}

Explanation::Loop explainLoop(const AnalysedFunction &owner, llvm::Loop &loop) {
    using Dependence = llvm::MemoryDepChecker::Dependence;
    Explanation::Loop explained = owner.loops.lookup(&loop);
    if (!loop.isInnermost())
        return explained;
    const llvm::LoopAccessInfo &accesses = owner.get<llvm::LoopAccessAnalysis>().getInfo(loop);
    if (!accesses.canVectorizeMemory())
        explained.memoryObstacle =
            accesses.getReport() ? accesses.getReport()->getMsg() : "LLVM gives no reason";
    explained.runtimeChecks = accesses.getNumRuntimePointerChecks();
    const llvm::MemoryDepChecker &checker = accesses.getDepChecker();
    if (const auto *dependences = checker.getDependences(); dependences && !accesses.canVectorizeMemory())
        for (const Dependence &dependence : *dependences)
            if (Dependence::isSafeForVectorization(dependence.Type) !=
                llvm::MemoryDepChecker::VectorizationSafetyStatus::Safe)
                explained.dependences.push_back({Dependence::DepName[dependence.Type],
                                                 owner.locals.indexOf(dependence.getSource(checker)),
                                                 owner.locals.indexOf(dependence.getDestination(checker))});
    return explained;
}

} // namespace irscope
