#include "worker/llvm/edit/invalidation.h"

#include "worker/llvm/edit/parsed_edit.h"
#include "worker/llvm/internals/ir_members.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <set>

namespace irscope {
namespace {

using Edge = llvm::LazyCallGraph::Edge;
using Edges = llvm::MapVector<llvm::Function *, std::optional<Edge::Kind>>;

/// Returns the edges that LazyCallGraph would have for this function's body.
Edges edgesOf(llvm::Function &function) {
    Edges edges;
    llvm::SmallVector<llvm::Constant *> constants;
    llvm::SmallPtrSet<llvm::Constant *, 16> seen;
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
        if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
            if (llvm::Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
                edges[callee] = Edge::Call;
        for (llvm::Value *operand : instruction.operand_values())
            if (auto *constant = llvm::dyn_cast<llvm::Constant>(operand);
                constant && seen.insert(constant).second)
                constants.push_back(constant);
    }
    llvm::LazyCallGraph::visitReferences(
        constants, seen, [&](llvm::Function &target) { edges.try_emplace(&target, Edge::Ref); });
    return edges;
}

/// One way in which code uses memory or a global. GlobalsAA knows nothing that does not follow from these.
struct Access {
    llvm::GlobalValue *global = nullptr; ///< Null for an instruction's effect on memory in general.
    unsigned opcode = 0;
    unsigned operand = 0;
    const llvm::Value *callee = nullptr;
    bool reads = false;
    bool writes = false;
    bool mayEscape = false;

    auto operator<=>(const Access &) const = default;
};

/// Adds the uses of the global by the `users`, looking through address arithmetic as GlobalsAA does.
void addAccesses(std::set<Access> &accesses, llvm::GlobalValue &global,
                 const llvm::SmallPtrSetImpl<const llvm::Value *> &users) {
    llvm::SmallSetVector<const llvm::Value *, 8> pointers;
    pointers.insert(&global);
    for (std::size_t i = 0; i < pointers.size(); ++i)
        for (const llvm::Use &use : pointers[i]->uses()) {
            const llvm::User *user = use.getUser();
            if (!users.contains(user))
                continue;
            if (llvm::isa<llvm::GEPOperator, llvm::BitCastOperator>(user)) {
                pointers.insert(user);
                continue;
            }
            const auto *call = llvm::dyn_cast<llvm::CallBase>(user);
            const bool isAddress = llvm::isa<llvm::LoadInst>(user) || (call && call->isCallee(&use)) ||
                                   (llvm::isa<llvm::StoreInst>(user) &&
                                    use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
            accesses.insert({.global = &global,
                             .opcode = llvm::Operator::getOpcode(user),
                             .operand = use.getOperandNo(),
                             .callee = call ? call->getCalledFunction() : nullptr,
                             .mayEscape = !isAddress});
        }
}

/// Returns the accesses made by the functions' bodies and by the other globals' initialisers.
std::set<Access> accessesOf(llvm::ArrayRef<llvm::GlobalValue *> code) {
    std::set<Access> accesses;
    llvm::SmallVector<llvm::User *> pending(code.begin(), code.end());
    for (llvm::GlobalValue *global : code)
        if (auto *function = llvm::dyn_cast<llvm::Function>(global))
            for (llvm::Instruction &instruction : llvm::instructions(*function)) {
                pending.push_back(&instruction);
                const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
                if (call || instruction.mayReadOrWriteMemory())
                    accesses.insert({.callee = call ? call->getCalledFunction() : nullptr,
                                     .reads = instruction.mayReadFromMemory(),
                                     .writes = instruction.mayWriteToMemory(),
                                     .mayEscape = call != nullptr});
            }
    llvm::SmallPtrSet<const llvm::Value *, 32> users(pending.begin(), pending.end());
    llvm::SmallPtrSet<llvm::GlobalValue *, 8> globals;
    while (!pending.empty())
        for (llvm::Value *operand : pending.pop_back_val()->operand_values()) {
            if (auto *global = llvm::dyn_cast<llvm::GlobalValue>(operand))
                globals.insert(global);
            else if (llvm::isa<llvm::Constant>(operand) && users.insert(operand).second)
                pending.push_back(llvm::cast<llvm::Constant>(operand));
        }
    for (llvm::GlobalValue *global : globals)
        addAccesses(accesses, *global, users);
    return accesses;
}

} // namespace

Invalidation::Invalidation(const ParsedEdit &edit, llvm::Function &live, Difference difference,
                           llvm::ModuleAnalysisManager &analyses)
    : live_(live), changesHeader_(difference.inHeader), analyses_(analyses),
      callGraph_(analyses.getCachedResult<llvm::LazyCallGraphAnalysis>(*live.getParent())),
      globalsAa_(analyses.getCachedResult<llvm::GlobalsAA>(*live.getParent())) {
    if (difference.inHeader || difference.inBody)
        staleFunctions_.insert(&live);
    // The analyses of a caller depend on the attributes of its callees.
    if (difference.inHeader)
        addUsersOf(live);
    if (callGraph_)
        planCallGraph(edit, difference);
    if (globalsAa_)
        planGlobalsAa(edit, difference);
    // The edited copy uses globals too, but applying the edit erases it.
    staleFunctions_.remove(&edit.function());
    staleGlobals_.remove(&edit.function());
}

bool Invalidation::affects(const llvm::Function *function) const {
    return llvm::is_contained(staleFunctions_, function);
}

void Invalidation::addUsersOf(llvm::Constant &constant) {
    for (llvm::User *user : constant.users()) {
        if (auto *instruction = llvm::dyn_cast<llvm::Instruction>(user))
            staleFunctions_.insert(instruction->getFunction());
        else if (auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(user))
            addUsersOf(*expression);
    }
}

/// An edge to a RefSCC that comes earlier in the post-order can come and go without changing any SCC.
void Invalidation::planCallGraph(const ParsedEdit &edit, Difference difference) {
    const auto refSccOf = [&](const llvm::Function &function) {
        llvm::LazyCallGraph::Node *node = callGraph_->lookup(function);
        return node ? callGraph_->lookupRefSCC(*node) : nullptr;
    };
    rebuildsCallGraph_ = llvm::any_of(edit.additions(), [](const llvm::GlobalValue *global) {
        return llvm::isa<llvm::Function>(global) && !global->isDeclaration();
    });
    llvm::LazyCallGraph::RefSCC *source = refSccOf(live_);
    if (!source) {
        rebuildsCallGraph_ |= difference.inHeader; // Other linkage may bring it into the graph.
        return;
    }
    llvm::DenseSet<const llvm::LazyCallGraph::RefSCC *> earlier;
    for (auto refScc = callGraph_->postorder_ref_scc_begin(); &*refScc != source; ++refScc)
        earlier.insert(&*refScc);
    const Edges before = edgesOf(live_);
    Edges after = edgesOf(edit.function());
    // Every function refers to the library functions that the module defines.
    for (const auto &[target, kind] : before)
        if (!after.contains(target))
            after[target] = callGraph_->isLibFunction(*target) ? std::optional(Edge::Ref) : std::nullopt;
    for (const auto &[target, kind] : after) {
        if (kind == before.lookup(target))
            continue;
        if (earlier.contains(refSccOf(*target)))
            edgeChanges_.push_back({target, kind});
        else
            rebuildsCallGraph_ = true;
    }
}

void Invalidation::planGlobalsAa(const ParsedEdit &edit, Difference difference) {
    const std::set<Access> known = accessesOf({&live_});
    std::set<Access> accesses = accessesOf({&edit.function()});
    // What a pointer that is loaded from such a global may alias depends on all the uses of that pointer.
    const auto isIndirect = [&](const Access &access) {
        return difference.inBody && internals::isIndirect(*globalsAa_, access.global);
    };
    std::erase_if(accesses,
                  [&](const Access &access) { return known.contains(access) && !isIndirect(access); });
    const bool hasNewEffects = !accesses.empty() || difference.inHeader;
    accesses.merge(accessesOf(edit.additions()));

    if (hasNewEffects)
        staleGlobals_.insert(&live_);
    // The facts about a function include those of its callees.
    for (std::size_t next = 0; next < staleGlobals_.size();)
        for (llvm::User *user : staleGlobals_[next++]->users())
            if (auto *call = llvm::dyn_cast<llvm::CallBase>(user))
                staleGlobals_.insert(call->getFunction());
    for (const Access &access : accesses)
        if ((access.mayEscape || isIndirect(access)) &&
            internals::isNeverAddressed(*globalsAa_, access.global)) {
            staleGlobals_.insert(access.global);
            takesLocalFunctionAddress_ |= llvm::isa<llvm::Function>(access.global);
        }
    for (llvm::GlobalValue *global : staleGlobals_)
        addUsersOf(*global);
}

void Invalidation::apply() {
    llvm::Module &module = *live_.getParent();
    for (llvm::GlobalValue *global : staleGlobals_)
        internals::forget(*globalsAa_, *global);
    if (takesLocalFunctionAddress_)
        internals::markLocalFunctionAddressed(*globalsAa_);

    if (!rebuildsCallGraph_)
        for (const auto &[function, kind] : edgeChanges_) {
            llvm::LazyCallGraph::Node &source = callGraph_->get(live_);
            llvm::LazyCallGraph::Node &target = callGraph_->get(*function);
            if (source->lookup(target))
                callGraph_->lookupRefSCC(source)->removeOutgoingEdge(source, target);
            if (kind)
                callGraph_->lookupRefSCC(source)->insertOutgoingEdge(source, target, *kind);
        }

    if (auto *proxy = analyses_.getCachedResult<llvm::FunctionAnalysisManagerModuleProxy>(module))
        for (llvm::Function *function : staleFunctions_) {
            llvm::FunctionAnalysisManager &functions = proxy->getManager();
            functions.invalidate(*function, llvm::PreservedAnalyses::none());
            if (function != &live_)
                continue;
            // These analyses survive every invalidation: the assumption cache, and those that depend on the
            // target attributes.
            if (changesHeader_)
                functions.clear(live_, live_.getName());
            else if (auto *assumptions = functions.getCachedResult<llvm::AssumptionAnalysis>(live_))
                assumptions->clear();
        }
    if (staleFunctions_.empty() && !rebuildsCallGraph_)
        return;
    // This is what an adaptor preserves when its pass has changed a function.
    llvm::PreservedAnalyses preserved;
    preserved.preserveSet<llvm::AllAnalysesOn<llvm::Function>>();
    preserved.preserve<llvm::FunctionAnalysisManagerModuleProxy>();
    if (!rebuildsCallGraph_) {
        preserved.preserveSet<llvm::AllAnalysesOn<llvm::LazyCallGraph::SCC>>();
        preserved.preserve<llvm::CGSCCAnalysisManagerModuleProxy>();
        preserved.preserve<llvm::LazyCallGraphAnalysis>();
    }
    analyses_.invalidate(module, preserved);
}

} // namespace irscope
