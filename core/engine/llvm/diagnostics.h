/// Turns what LLVM has to say, from remarks to fatal errors, into records.
#pragma once

#include "engine/channel.h"

#include <llvm/IR/DiagnosticHandler.h>

namespace irscope {

/// An error ends the run, as it does in `opt`. Warnings become the step's output.
class Diagnostics : public llvm::DiagnosticHandler {
public:
    explicit Diagnostics(Channel &channel) : channel_(channel) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override;
    [[nodiscard]] bool isAnalysisRemarkEnabled(llvm::StringRef) const override { return wantsRemarks; }
    [[nodiscard]] bool isMissedOptRemarkEnabled(llvm::StringRef) const override { return wantsRemarks; }
    [[nodiscard]] bool isPassedOptRemarkEnabled(llvm::StringRef) const override { return wantsRemarks; }
    [[nodiscard]] bool isAnyRemarkEnabled() const override { return wantsRemarks; }

    /// Set step by step: remarks take time, and some of LLVM's passes do more work when asked for them.
    bool wantsRemarks = false;

private:
    Channel &channel_;
};

/// From now on a fatal error or a failed allocation ends the run with its message, and a crash prints its
/// stack.
void reportDeaths(Channel &channel);

} // namespace irscope
