// Explains a load by what clobbers it, and two accesses by whether they alias.
#include "worker/llvm/explain/analysed_function.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Support/ScopedPrinter.h>

namespace irscope {
namespace {

/// Returns what an instruction accesses. A pointer has the size of its first access, as it has in aa-eval.
std::optional<llvm::MemoryLocation> locationOf(const llvm::Value &value, const llvm::Function &function) {
    if (const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value))
        if (std::optional<llvm::MemoryLocation> accessed = llvm::MemoryLocation::getOrNone(instruction))
            return accessed;
    if (!value.getType()->isPointerTy())
        return std::nullopt;
    for (const llvm::Instruction &user : llvm::instructions(function))
        if (llvm::getLoadStorePointerOperand(&user) == &value)
            return llvm::MemoryLocation::get(&user).getWithoutAATags();
    return llvm::MemoryLocation::getBeforeOrAfter(&value);
}

/// A call that returns a pointer stands for that pointer.
const llvm::CallBase *asCall(const llvm::Value &value) {
    return value.getType()->isPointerTy() ? nullptr : llvm::dyn_cast<llvm::CallBase>(&value);
}

/// Returns the writes that reach a MemoryPhi and may change what `access` reads. Its address can differ from
/// one iteration to the next, so the walk assumes that it may be anywhere in its object.
std::vector<LocalIndex> clobbersBehind(const AnalysedFunction &owner, llvm::MemoryPhi &phi,
                                       const llvm::Instruction &access, const llvm::MemorySSA &ssa) {
    constexpr std::size_t mostClobbers = 16;
    llvm::BatchAAResults aliases(owner.get<llvm::AAManager>());
    aliases.enableCrossIterationMode();
    const std::optional<llvm::MemoryLocation> location = llvm::MemoryLocation::getOrNone(&access);
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&access);
    std::vector<LocalIndex> clobbers;
    llvm::SmallSetVector<llvm::MemoryAccess *, 16> reached;
    reached.insert(&phi);
    for (std::size_t i = 0; i < reached.size() && clobbers.size() < mostClobbers; ++i) {
        if (auto *merge = llvm::dyn_cast<llvm::MemoryPhi>(reached[i])) {
            for (llvm::Value *incoming : merge->incoming_values())
                reached.insert(llvm::cast<llvm::MemoryAccess>(incoming));
        } else if (auto *write = llvm::cast<llvm::MemoryDef>(reached[i]); !ssa.isLiveOnEntryDef(write)) {
            const llvm::Instruction *writer = write->getMemoryInst();
            if (llvm::isModSet(call ? aliases.getModRefInfo(writer, call)
                                    : aliases.getModRefInfo(writer, location)))
                clobbers.push_back(owner.locals.indexOf(writer));
            else
                reached.insert(write->getDefiningAccess());
        }
    }
    return clobbers;
}

} // namespace

bool accessesMemory(const llvm::Value &value) {
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    return value.getType()->isPointerTy() ||
           (instruction && instruction->mayReadOrWriteMemory() && !llvm::isa<llvm::FenceInst>(instruction));
}

Explanation::Clobber clobberOf(const AnalysedFunction &owner, llvm::Instruction &access) {
    llvm::MemorySSA &ssa = owner.get<llvm::MemorySSAAnalysis>().getMSSA();
    ssa.ensureOptimizedUses();
    llvm::MemoryUseOrDef *own = ssa.getMemoryAccess(&access);
    if (!own)
        return {};
    llvm::MemoryAccess *definition = llvm::isa<llvm::MemoryUse>(own)
                                         ? own->getDefiningAccess()
                                         : ssa.getWalker()->getClobberingMemoryAccess(own);
    if (ssa.isLiveOnEntryDef(definition))
        return {llvm::to_string(*own), "liveOnEntry"};
    auto *phi = llvm::dyn_cast<llvm::MemoryPhi>(definition);
    return {
        llvm::to_string(*own), llvm::to_string(*definition),
        phi ? clobbersBehind(owner, *phi, access, ssa)
            : std::vector{owner.locals.indexOf(llvm::cast<llvm::MemoryDef>(definition)->getMemoryInst())}};
}

std::string aliasOf(const AnalysedFunction &owner, const llvm::Value &first, const llvm::Value &second) {
    if (!accessesMemory(first) || !accessesMemory(second))
        return {};
    llvm::AAResults &aliases = owner.get<llvm::AAManager>();
    const llvm::CallBase *call = asCall(first) ? asCall(first) : asCall(second);
    const llvm::Value &other = call == &second ? first : second;
    const std::optional<llvm::MemoryLocation> location = locationOf(other, owner.function);
    if (call)
        return llvm::isNoModRef(asCall(other) ? aliases.getModRefInfo(call, asCall(other))
                                              : aliases.getModRefInfo(call, location))
                   ? "no"
                   : "may";
    const std::optional<llvm::MemoryLocation> own = locationOf(first, owner.function);
    if (!own || !location)
        return "may";
    const llvm::AliasResult::Kind kind = aliases.alias(*own, *location);
    return std::array{"no", "may", "partial", "must"}.at(kind);
}

} // namespace irscope
