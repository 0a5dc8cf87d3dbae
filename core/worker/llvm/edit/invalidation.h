/// Finds the cached analyses that an edit makes stale, and updates or drops just those.
///
/// Recomputing an analysis can give later passes more information than the unedited run had. So every result
/// that is still valid is kept.
#pragma once

#include "worker/llvm/edit/patch_function.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LazyCallGraph.h>

namespace llvm {
class GlobalsAAResult;
}

namespace irscope {

class Invalidation {
public:
    /// Compares the parsed edit with the live function, which the edit must not have changed yet.
    Invalidation(const ParsedEdit &edit, llvm::Function &live, Difference difference,
                 llvm::ModuleAnalysisManager &analyses);

    /// Returns true if the edit makes the function's analyses stale.
    [[nodiscard]] bool affects(const llvm::Function *function) const;
    /// Returns true if the SCCs of the cached call graph, or their order, may change.
    [[nodiscard]] bool rebuildsCallGraph() const { return rebuildsCallGraph_; }

    /// Updates or drops the stale analyses. Call this after the edit has been made.
    void apply();

private:
    struct EdgeChange {
        llvm::Function *target;
        std::optional<llvm::LazyCallGraph::Edge::Kind> kind; ///< Empty if the edge is removed.
    };

    void planCallGraph(const ParsedEdit &edit, Difference difference);
    void planGlobalsAa(const ParsedEdit &edit, Difference difference);
    void addUsersOf(llvm::Constant &constant);

    llvm::Function &live_;
    bool changesHeader_;
    llvm::ModuleAnalysisManager &analyses_;
    llvm::LazyCallGraph *callGraph_;
    llvm::GlobalsAAResult *globalsAa_;

    llvm::SmallSetVector<llvm::Function *, 4> staleFunctions_;
    llvm::SmallSetVector<llvm::GlobalValue *, 4> staleGlobals_; ///< GlobalsAA must forget these.
    bool takesLocalFunctionAddress_ = false;
    std::vector<EdgeChange> edgeChanges_;
    bool rebuildsCallGraph_ = false;
};

} // namespace irscope
