#include "worker/llvm/record/skipping.h"

#include "worker/llvm/record/unit.h"

namespace irscope {

void SkippingInstrumentation::registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks) {
    callbacks.registerShouldRunOptionalPassCallback(
        [this, &callbacks](llvm::StringRef className, const llvm::Any &unit) {
            const llvm::StringRef name = callbacks.getPassNameForClassName(className);
            return tracker_.current().isBypassed || shouldRun(name.empty() ? className : name, unit);
        });
}

bool SkippingInstrumentation::shouldRun(llvm::StringRef name, const llvm::Any &any) {
    PassTracker::Execution &pass = tracker_.current();
    const Unit unit = unitOf(any);
    // The user's skips and opt-bisect also count the passes that are skipped for another reason.
    const bool isSkippedByUser =
        pass.tag && steps_.hasSkips() && steps_.countAndCheckSkip(pass.tag->node, nameOf(unit));
    const bool isAllowed = !isBisecting_ || askGate(name, any);
    if (unit.level >= Level::Function && unit.functions.front()->hasOptNone())
        pass.runReason = RunReason::SkippedOptnone;
    else if (isSkippedByUser && pass.runReason == RunReason::Optional)
        pass.runReason = RunReason::SkippedByUser;
    else if (!isAllowed)
        pass.runReason = RunReason::SkippedByOption;
    else
        return true;
    return false;
}

bool SkippingInstrumentation::askGate(llvm::StringRef name, const llvm::Any &unit) {
    // LLVM's instrumentation knows which passes are not counted. It asks the context's gate about the others.
    llvm::OptPassGate &original = context_.getOptPassGate();
    context_.setOptPassGate(*this);
    const bool runs = gateInstrumentation_.shouldRun(name, unit);
    context_.setOptPassGate(original);
    return runs;
}

bool SkippingInstrumentation::allows(llvm::StringRef pass, llvm::StringRef unit) const {
    tracker_.current().bisectNumber = ++count_;
    return versions::allows(gate_, pass, unit);
}

} // namespace irscope
