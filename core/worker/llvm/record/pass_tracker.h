/// Tells the other instrumentations which pass of the pipeline a callback is about.
///
/// A callback receives only the class name of a pass. That is enough, because a pass manager runs its passes
/// in order: a pass is known by its name and by which occurrence of that name it is in its manager.
#pragma once

#include "model/step.h"

#include <llvm/IR/PassInstrumentation.h>

#include <functional>
#include <list>
#include <optional>

namespace irscope {

/// Identifies a pass whose executions are steps.
struct PassTag {
    NodeId node{};
    std::string name;
    bool setsUpLoops = false;
    /// The index of the pass, in the order in which the pipeline lists its passes.
    std::uint32_t passIndex = 0;
    /// The first index of the loop adaptor that contains the pass; outside a loop adaptor, `passIndex`.
    std::uint32_t loopAdaptorIndex = 0;
};

/// A pass and the passes inside it. The pass manager that an adaptor runs is left out.
struct PassLayout {
    llvm::StringRef className;
    std::optional<PassTag> tag; ///< Not set for a container, such as an adaptor.
    std::list<PassLayout> children;
};

class PassTracker {
public:
    /// One execution of a pass or of a container.
    struct Execution {
        const PassTag *tag = nullptr; ///< Null unless the execution is a step.
        bool isBypassed = false;      ///< True if `admit` has refused it.
        RunReason runReason = RunReason::Required;
        std::uint32_t bisectNumber = 0;
    };

    /// Must be called before the instrumentations that use this tracker register their callbacks.
    void registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks);
    /// Call this before a pipeline runs. Passes that `layout` lacks are added to it as they run, with node
    /// ids above `lastId`. So it may be empty for a pipeline that someone else has built.
    void startPipeline(PassLayout &layout, std::uint32_t lastId = 0);
    /// Returns the execution that the running callback is about.
    [[nodiscard]] Execution &current() { return current_; }

    /// Called before any decision on a pass. Returns false if the host will make the pass do nothing.
    std::function<bool(const PassTag &, const llvm::Any &unit)> admit;

private:
    struct Frame {
        PassLayout *layout = nullptr;         ///< Null for a pass that another pass runs as part of its work.
        std::list<PassLayout>::iterator next; ///< The first child that has not run yet.
        bool isAdaptor = false;
        const PassTag *step = nullptr;
    };

    [[nodiscard]] PassLayout *locate(llvm::StringRef className, const llvm::Any &unit);
    void enter(llvm::StringRef className, const llvm::Any &unit);
    void leave();

    llvm::PassInstrumentationCallbacks *callbacks_ = nullptr;
    std::vector<Frame> running_;
    Execution current_;
    bool hasEntered_ = false; ///< True between the two callbacks that precede an optional pass.
    std::uint32_t lastId_ = 0;
};

} // namespace irscope
