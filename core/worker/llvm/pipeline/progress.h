/// Tracks which passes a loop adaptor or a call-graph walk (the CGSCC adaptor) has run, so that the adaptor
/// can be stopped and run again.
///
/// These adaptors hold analyses and worklists that some edits make stale, and LLVM has no way to stop them.
/// So all their remaining passes are bypassed, and a second run of the adaptor bypasses what the first has
/// done.
#pragma once

#include "worker/llvm/record/pass_tracker.h"
#include "worker/llvm/record/unit.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/ValueMap.h>

namespace irscope {

class PipelineProgress {
public:
    enum class Adaptor : std::uint8_t { None, Loops, CallGraph };

    /// Records that this step is the next to run.
    void beforePass(const PassTag &tag, const Unit &unit) { mark(tag, unit, 0); }
    /// Records that the step announced by `beforePass` has started.
    void passStarted(const PassTag &tag, const Unit &unit);

    /// `loopsOf` is the function of a loop adaptor, and null for a walk of the call graph.
    void beginAdaptor(const llvm::Function *loopsOf);
    void endAdaptor(const llvm::Function *loopsOf);
    /// Call this before each round of `devirt` on an SCC. Returns true if another round must follow, because
    /// one was due when the walk was stopped.
    bool beginRound(const llvm::Any &scc);
    /// Returns the function whose loop adaptor is running, or null.
    [[nodiscard]] const llvm::Function *loopFunction() const { return loopFunction_; }
    [[nodiscard]] bool walksCallGraph() const { return walksCallGraph_; }
    /// Returns true if the running call-graph walk has reached the function.
    [[nodiscard]] bool hasVisited(const llvm::Function &function) const;

    /// Stops a running adaptor before the step announced by `beforePass`. No pass runs until `resume`.
    void stop(Adaptor adaptor);
    void resume() { stopped_ = Adaptor::None; }
    /// Makes a stopped adaptor rerun `loop-simplify` or `lcssa` if an edit has undone their work.
    void checkLoopForm(llvm::Function &function);
    [[nodiscard]] Adaptor stopped() const { return stopped_; }

    /// Returns true if the pass must not run on the unit: its adaptor is stopped or has already run it.
    [[nodiscard]] bool bypasses(const PassTag &tag, const llvm::Any &unit) const;

private:
    struct NoRauwConfig : llvm::ValueMapConfig<const llvm::Value *> {
        enum : std::uint8_t { FollowRAUW = 0 };
    };
    /// Maps a function or a loop header to the index of the next pass to run on it.
    using NextPassIndices = llvm::ValueMap<const llvm::Value *, std::uint32_t, NoRauwConfig>;

    void mark(const PassTag &tag, const Unit &unit, std::uint32_t advance);

    const llvm::Function *loopFunction_ = nullptr;
    bool walksCallGraph_ = false;
    Adaptor stopped_ = Adaptor::None;
    NextPassIndices functions_;
    NextPassIndices loops_;
    /// For each function, how many of loop-simplify and lcssa its unfinished loop adaptor has run.
    NextPassIndices setUps_;
    /// The SCC of the latest `devirt` round that was not bypassed.
    llvm::SmallVector<const llvm::Function *, 2> round_;
    llvm::SmallPtrSet<const llvm::Function *, 2> dueForRound_;
    NextPassIndices done_; ///< Progress at the last stop. A unit's entry is erased once it runs again.
};

} // namespace irscope
