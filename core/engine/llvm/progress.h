/// How far a pipeline has come, so that another build of it can go on from there.
///
/// Loop and call-graph adaptors hold analyses and worklists that an edit makes stale, and cannot be told so.
/// A fresh pipeline works them out anew, and passes over the steps that have already happened.
#pragma once

#include "engine/llvm/pass_tag.h"
#include "engine/llvm/unit.h"

#include <llvm/IR/ValueMap.h>

namespace irscope {

class Progress {
public:
    /// This step is the next to run.
    void approach(const PassTag &tag, const Unit &unit);
    /// The step that was approached is running.
    void enter(const PassTag &tag, const Unit &unit);

    /// The running pipeline is given up before the step that was approached. Erases the functions that its
    /// inliner has emptied, as its walk of the call graph would have done at the end.
    void interrupt(llvm::Module &module);
    /// Whether the step had happened by the time of the last interruption.
    [[nodiscard]] bool isDone(const PassTag &tag, const llvm::Any &unit) const;

private:
    struct StayWithValue : llvm::ValueMapConfig<const llvm::Value *> {
        enum : std::uint8_t { FollowRAUW = 0 };
    };
    /// For functions, and for loops by their headers: the first place in the walk that is still to come.
    using Marks = llvm::ValueMap<const llvm::Value *, std::uint32_t, StayWithValue>;

    void mark(const PassTag &tag, const Unit &unit, std::uint32_t advance);

    std::uint32_t walk_ = 0;
    bool walksCallGraph_ = false;
    Marks functions_;
    Marks loops_;

    std::uint32_t interruptedWalk_ = 0;
    Marks done_; ///< A unit loses its mark once it runs again, since a second visit is a new one.
};

} // namespace irscope
