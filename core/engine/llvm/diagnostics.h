/// Turns what LLVM has to say, from remarks to fatal errors, into records.
#pragma once

#include "engine/channel.h"

#include <llvm/IR/DiagnosticHandler.h>

namespace irscope {

class Recorder;

/// An error ends the run, as it does in `opt`. Warnings become the step's output.
class Diagnostics : public llvm::DiagnosticHandler {
public:
    explicit Diagnostics(Channel &channel) : channel_(channel) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override;
    [[nodiscard]] bool isAnalysisRemarkEnabled(llvm::StringRef) const override { return false; }
    [[nodiscard]] bool isPassedOptRemarkEnabled(llvm::StringRef) const override { return false; }
    /// A pass that is asked for by name does extra analysis, which can change its result. All give their
    /// remarks without that, but for gvn, whose extra work only reads.
    [[nodiscard]] bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override {
        return recorder_ && pass == "gvn";
    }
    [[nodiscard]] bool isAnyRemarkEnabled() const override { return recorder_; }

    /// From now on the remarks of every pass are sent, each tied to its instruction.
    void recordAllRemarks(Recorder &recorder) { recorder_ = &recorder; }

    /// Set step by step: whether the pass is one of irscope's.
    bool inOwnPass = false;

private:
    Channel &channel_;
    Recorder *recorder_ = nullptr;
};

/// From now on a fatal error or a failed allocation ends the run with its message, and a crash prints its
/// stack.
void reportDeaths(Channel &channel);

} // namespace irscope
