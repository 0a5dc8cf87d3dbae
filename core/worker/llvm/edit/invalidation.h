/// Finds the cached analyses that an edit makes stale, and updates or drops just those.
///
/// Computing an analysis again can give later passes more to work with than the unedited run had. So all that
/// is still true is kept.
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
    /// Compares the draft with the live function, which the edit has not changed yet.
    Invalidation(const ParsedEdit &draft, llvm::Function &live, Difference difference,
                 llvm::ModuleAnalysisManager &analyses);

    /// Whether the function's analyses become stale.
    [[nodiscard]] bool affects(const llvm::Function *function) const;
    /// Whether the SCCs of the cached call graph, or their order, may change.
    [[nodiscard]] bool rebuildsCallGraph() const { return rebuildsCallGraph_; }

    /// Call this once the edit has been made.
    void apply();

private:
    struct EdgeChange {
        llvm::Function *target;
        std::optional<llvm::LazyCallGraph::Edge::Kind> kind; ///< Empty if the edge goes.
    };

    void planCallGraph(const ParsedEdit &draft, Difference difference);
    void planGlobalsAa(const ParsedEdit &draft, Difference difference);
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
