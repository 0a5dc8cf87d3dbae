/// Tracks how far a loop adaptor or a walk of the call graph has come, so that it can be stopped and run
/// again.
///
/// These adaptors hold analyses and worklists that some edits make stale, and LLVM has no way to stop them.
/// So all their remaining passes are bypassed, and a second run of the adaptor bypasses what the first has
/// done.
#pragma once

#include "worker/llvm/pipeline/pass_tag.h"
#include "worker/llvm/record/unit.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/ValueMap.h>

namespace irscope {

class PipelineProgress {
public:
    enum class Adaptor : std::uint8_t { None, Loops, CallGraph };

    /// This step is the next to run.
    void beforePass(const PassTag &tag, const Unit &unit);
    /// The step that was approached is running.
    void passStarted(const PassTag &tag, const Unit &unit);

    /// `loopsOf` is the function of a loop adaptor, and null for a walk of the call graph.
    void beginAdaptor(const llvm::Function *loopsOf);
    void endAdaptor(const llvm::Function *loopsOf);
    /// Call this before each round of `devirt` on an SCC. Gives whether another round must follow, because
    /// one was due when the walk was stopped.
    bool beginRound(const llvm::Any &scc);
    /// The function whose loop adaptor is running, or null.
    [[nodiscard]] const llvm::Function *loopFunction() const { return loopFunction_; }
    [[nodiscard]] bool walksCallGraph() const { return walksCallGraph_; }
    /// Whether the running walk of the call graph has reached the function.
    [[nodiscard]] bool hasVisited(const llvm::Function &function) const;

    /// Stops a running adaptor before the step that was approached: no pass runs until `resume`.
    void stop(Adaptor adaptor);
    void resume() { stopped_ = Adaptor::None; }
    /// Has a stopped adaptor run `loop-simplify` or `lcssa` again, if an edit has undone their work on the
    /// function.
    void checkLoopForm(llvm::Function &function);
    [[nodiscard]] Adaptor stopped() const { return stopped_; }

    /// Whether the pass must not run on the unit, because its adaptor is stopped or has run it already.
    [[nodiscard]] bool bypasses(const PassTag &tag, const llvm::Any &unit) const;

private:
    struct NoRauwConfig : llvm::ValueMapConfig<const llvm::Value *> {
        enum : std::uint8_t { FollowRAUW = 0 };
    };
    /// For functions, and for loops by their headers: the first place in the pipeline that is still to come.
    using NextPassIndices = llvm::ValueMap<const llvm::Value *, std::uint32_t, NoRauwConfig>;

    void mark(const PassTag &tag, const Unit &unit, std::uint32_t advance);

    const llvm::Function *loopFunction_ = nullptr;
    bool walksCallGraph_ = false;
    Adaptor stopped_ = Adaptor::None;
    NextPassIndices functions_;
    NextPassIndices loops_;
    NextPassIndices
        setUps_; ///< How many of its two set-up passes a function's unfinished loop adaptor has run.
    llvm::SmallVector<const llvm::Function *, 2>
        round_; ///< The SCC of the latest round that was not bypassed.
    llvm::SmallPtrSet<const llvm::Function *, 2> dueForRound_;
    NextPassIndices done_; ///< A unit loses its mark once it runs again, since a second visit is a new one.
};

} // namespace irscope
