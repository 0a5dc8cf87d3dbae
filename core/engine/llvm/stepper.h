/// Watches a pipeline run: announces each step, decides whether it is skipped, and has its changes recorded.
#pragma once

#include "engine/llvm/pass_objects.h"
#include "engine/tables.h"

#include <llvm/IR/ValueHandle.h>

#include <chrono>
#include <functional>

namespace irscope {

class Diagnostics;
class Recorder;

class Stepper {
public:
    /// Without a recorder, steps are still announced, so that a death can be blamed on one.
    Stepper(llvm::Module &module, const Settings &settings, const PassTags &tags, Tables &tables,
            Diagnostics &diagnostics, Recorder *recorder);

    void watch(llvm::PassInstrumentationCallbacks &callbacks);
    [[nodiscard]] StepIndex latest() const { return latest_; }

    /// Called between steps, when all that belongs to the `latest` has happened.
    std::function<void()> betweenSteps;
    /// Called when the `latest` step has left invalid IR, just before that ends the run.
    std::function<void()> leftInvalid = [] {};

private:
    [[nodiscard]] const PassTag *tagOf(llvm::StringRef className) const;
    bool mayRun(llvm::StringRef className, const llvm::Any &unit);
    void begin(const PassTag &tag, const llvm::Any &unit);
    void end(bool claimsChange);
    void after(llvm::StringRef className, const llvm::PreservedAnalyses &preserved, bool onModule);

    llvm::Module &module_;
    const PassTags &tags_;
    Tables &tables_;
    Diagnostics &diagnostics_;
    Recorder *recorder_;
    std::vector<StepKey> skips_; ///< Their occurrences count down.
    bool verifyEach_;

    StepIndex latest_ = StepIndex::Input;
    bool inStep_ = false;
    Gate gate_ = Gate::Required; ///< Of the pass that is about to start. LLVM asks only about optional ones.
    Level level_ = Level::Module;
    llvm::SmallVector<llvm::WeakVH, 2> functions_;
    std::chrono::steady_clock::time_point started_;
};

} // namespace irscope
