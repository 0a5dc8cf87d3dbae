#include "passes/allocations/raise_allocations.h"

#include "passes/allocations/calls.h"
#include "passes/allocations/markers.h"
#include "passes/allocations/pairs.h"
#include "passes/remarks.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace irscope {
namespace {

using namespace allocations;

DenseSet<const Function *> findRecursive(Module &module) {
    DenseSet<const Function *> recursive;
    for (const CallComponent &component : findCallComponents(module))
        for (const Function *function : component.definitions)
            if (component.mayRecurse(*function))
                recursive.insert(function);
    return recursive;
}

const char *obstacleIn(const Function &function) {
    if (function.hasOptNone())
        return "the function is optnone";
    if (function.isPresplitCoroutine())
        return "the function is a coroutine";
    if (function.callsFunctionThatReturnsTwice())
        return "the function calls one that can return twice, such as setjmp";
    if (function.hasPersonalityFn() &&
        isScopedEHPersonality(classifyEHPersonality(function.getPersonalityFn())))
        return "the function handles exceptions with funclets";
    return nullptr;
}

/// Returns the source variable's name if there is debug information, else the value's name or number.
std::string bufferName(CallBase &allocation, ValueNames &names) {
    SmallVector<DbgVariableRecord *> records;
    findDbgValues(&allocation, records);
    for (const DbgVariableRecord *record : reverse(records))
        if (record->getParent() == allocation.getParent() && !record->getVariable()->getName().empty())
            return record->getVariable()->getName().str();
    return names(allocation).substr(1);
}

CallInst *addMarker(Marker marker, CallBase &original, ArrayRef<Value *> arguments,
                    ArrayRef<Value *> bundle) {
    LLVMContext &context = original.getContext();
    SmallVector<OperandBundleDef, 1> bundles;
    if (!bundle.empty())
        bundles.emplace_back(originalBundle, bundle);
    CallInst *call = IRBuilder<>(&original).CreateCall(
        original.getModule()->getOrInsertFunction(nameOf(marker), typeOf(marker, context)), arguments,
        bundles);
    // Keep these attributes for when the call is restored. The rest name arguments by number, and are on the
    // callee too.
    SmallVector<AttributeSet> parameters(arguments.size());
    parameters.back() = original.getParamAttributes(original.arg_size() - 1);
    call->setAttributes(AttributeList::get(context, {}, original.getRetAttributes(), parameters));
    if (original.doesNotThrow())
        call->setDoesNotThrow();
    return call;
}

void raise(const MallocPair &pair, const std::string &name) {
    CallBase &allocation = *pair.allocation;
    const bool hasContext = allocation.arg_size() == 2;
    SmallVector<Value *, 3> calls{allocation.getCalledOperand(), pair.frees.front()->getCalledOperand()};
    if (hasContext)
        calls.push_back(allocation.getArgOperand(0));
    IRBuilder<> builder(&allocation);
    CallInst *marker =
        addMarker(Marker::Allocate, allocation,
                  {builder.CreateGlobalString(name, "buffer.name", 0),
                   builder.getInt32(static_cast<unsigned>(Request::Raised)), builder.getInt64(1),
                   builder.getInt64(1), builder.getTrue(), allocation.getArgOperand(hasContext)},
                  calls);
    marker->takeName(&allocation);
    allocation.replaceAllUsesWith(marker);
    allocation.eraseFromParent();
    for (CallInst *free : pair.frees) {
        SmallVector<Value *, 1> context;
        if (hasContext)
            context.push_back(free->getArgOperand(0));
        addMarker(Marker::Free, *free, {free->getArgOperand(hasContext)}, context);
        free->eraseFromParent();
    }
}

} // namespace

PreservedAnalyses RaiseAllocationsPass::run(Module &module, ModuleAnalysisManager &) {
    if (!module.getFunction("malloc") && !module.getFunction("halide_malloc"))
        return PreservedAnalyses::all();
    const Remarks remarks(pipelineName);
    const DenseSet<const Function *> recursive = findRecursive(module);
    bool changed = false;
    for (Function &function : module) {
        const std::vector<MallocPair> pairs = findMallocPairs(function);
        if (pairs.empty())
            continue;
        const char *common = obstacleIn(function);
        ValueNames names;
        StringMap<unsigned> uses;
        std::vector<std::pair<const MallocPair *, std::string>> raised;
        for (const MallocPair &pair : pairs) {
            const std::string value = names(*pair.allocation);
            const std::string allocator = names(*pair.allocation->getCalledOperand());
            std::string obstacle = common ? common : pair.obstacle;
            if (obstacle.empty() && recursive.contains(&function))
                obstacle = "the function is recursive, or unknown code that it calls may call it again, so "
                           "its buffers could overflow the stack";
            if (!obstacle.empty()) {
                remarks.missed(*pair.allocation, "NotRaised",
                               formatv("kept {0} a call of {1}: {2}", value, allocator, obstacle));
                continue;
            }
            std::string name = bufferName(*pair.allocation, names);
            if (const unsigned count = ++uses[name]; count > 1)
                name += "." + std::to_string(count);
            remarks.passed(
                *pair.allocation, "Raised",
                formatv("made {0}, a call of {1}, the buffer '{2}': this function frees it, and the "
                        "pointer does not escape",
                        value, allocator, name));
            raised.emplace_back(&pair, std::move(name));
        }
        for (const auto &[pair, name] : raised)
            raise(*pair, name);
        changed |= !raised.empty();
    }
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace irscope
