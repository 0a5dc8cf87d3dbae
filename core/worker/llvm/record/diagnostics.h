/// Turns LLVM's diagnostics (remarks, warnings and errors) into trace records.
#pragma once

#include "worker/writer/record_sink.h"

#include <llvm/IR/DiagnosticHandler.h>

namespace llvm {
class DiagnosticInfoOptimizationBase;
}

namespace irscope {

class Recorder;

/// An error is reported to the sink as a failure. Warnings become the step's output, and so do the remarks
/// that -pass-remarks and its siblings ask for.
class Diagnostics : public llvm::DiagnosticHandler {
public:
    /// `options` says which remarks the user asks for, if not LLVM's options alone: a compiler's own handler.
    explicit Diagnostics(RecordSink &sink, const llvm::DiagnosticHandler *options = nullptr)
        : sink_(sink), options_(options ? *options : llvmOptions_) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override;
    /// Enables missed remarks only for gvn. A pass that is enabled by name does extra analysis, which can
    /// change its result. Other passes emit their remarks without that, and gvn's extra analysis only reads.
    [[nodiscard]] bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override;
    [[nodiscard]] bool isAnyRemarkEnabled() const override {
        return recorder_ || options_.isAnyRemarkEnabled();
    }
    [[nodiscard]] bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override {
        return options_.isPassedOptRemarkEnabled(pass);
    }
    [[nodiscard]] bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override {
        return options_.isAnalysisRemarkEnabled(pass);
    }

    /// From now on the remarks of every pass are sent, each tied to its instruction.
    void recordAllRemarks(Recorder &recorder) { recorder_ = &recorder; }

    /// Resets the per-step state. `isOwn` is true if the step's pass is one of irscope's.
    void startStep(bool isOwn);

private:
    [[nodiscard]] bool wantsMoreLoads() const;
    [[nodiscard]] bool isAskedFor(const llvm::DiagnosticInfoOptimizationBase &remark) const;

    RecordSink &sink_;
    llvm::DiagnosticHandler llvmOptions_;
    const llvm::DiagnosticHandler &options_;
    Recorder *recorder_ = nullptr;
    bool inOwnPass_ = false;
    std::uint32_t loadsInRun_ = 0; ///< Counts the loads that gvn reported it could not eliminate.
    std::uint32_t loadsInStep_ = 0;
};

} // namespace irscope
