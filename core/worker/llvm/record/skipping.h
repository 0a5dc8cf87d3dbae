/// Decides which optional passes are skipped: for `optnone`, by the user, or by -opt-bisect-limit,
/// -opt-bisect and -opt-disable. It also numbers the passes as opt-bisect does.
#pragma once

#include "llvm_versions/ir.h"
#include "worker/llvm/record/pass_tracker.h"
#include "worker/writer/step_writer.h"

#include <llvm/Passes/StandardInstrumentations.h>

namespace irscope {

class SkippingInstrumentation : private versions::PassGate {
public:
    /// `gate` applies LLVM's options that skip passes.
    SkippingInstrumentation(llvm::LLVMContext &context, PassTracker &tracker, StepWriter &steps,
                            const llvm::OptPassGate &gate = llvm::getGlobalPassGate())
        : context_(context), tracker_(tracker), steps_(steps), gate_(gate) {}

    void registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks);
    /// Hides all later passes from opt-bisect: they lower for a target, which opt's pipeline does not do.
    void stopBisecting() { isBisecting_ = false; }

private:
    [[nodiscard]] bool shouldRun(llvm::StringRef name, const llvm::Any &unit);
    /// Numbers the current pass. Returns false if one of LLVM's options skips it.
    [[nodiscard]] bool askGate(llvm::StringRef name, const llvm::Any &unit);
    [[nodiscard]] bool allows(llvm::StringRef pass, llvm::StringRef unit) const override;

    llvm::LLVMContext &context_;
    PassTracker &tracker_;
    StepWriter &steps_;
    const llvm::OptPassGate &gate_;
    llvm::OptPassGateInstrumentation gateInstrumentation_{context_};
    mutable std::uint32_t count_ = 0;
    bool isBisecting_ = true;
};

} // namespace irscope
