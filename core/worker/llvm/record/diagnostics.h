/// Turns LLVM's diagnostics (remarks, warnings and errors) into trace records.
#pragma once

#include "worker/writer/record_sink.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DiagnosticHandler.h>

#include <functional>

namespace llvm {
class DiagnosticInfoOptimizationBase;
class DiagnosticLocation;
} // namespace llvm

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
    /// A pass that is enabled by name does extra analysis for its remarks, as it does for clang's
    /// -fsave-optimization-record. Other passes emit theirs without that.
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

    /// From now on the remarks of every pass are sent, each tied to its instruction. See
    /// `RunRequest::wantsAllRemarks`.
    void recordRemarks(Recorder &recorder, bool wantsAll) {
        recorder_ = &recorder;
        wantsAll_ = wantsAll;
    }

    /// Resets the per-step state. `isOwn` is true if the step's pass is one of irscope's.
    void startStep(bool isOwn);

    /// Fills in the block of a remark on machine code.
    std::function<void(Remark &, const llvm::DiagnosticInfoOptimizationBase &)> locateInMachineCode;

private:
    [[nodiscard]] bool wantsMoreLoads() const;
    [[nodiscard]] bool isAskedFor(const llvm::DiagnosticInfoOptimizationBase &remark) const;
    [[nodiscard]] SourcePosition positionOf(const llvm::DiagnosticLocation &location);
    void record(const llvm::DiagnosticInfoOptimizationBase &source);

    RecordSink &sink_;
    llvm::DiagnosticHandler llvmOptions_;
    const llvm::DiagnosticHandler &options_;
    Recorder *recorder_ = nullptr;
    bool wantsAll_ = false;
    bool inOwnPass_ = false;
    std::uint32_t loadsInRun_ = 0; ///< Counts the loads that gvn reported it could not eliminate.
    std::uint32_t loadsInStep_ = 0;
    llvm::DenseMap<const char *, SourcePosition> files_; ///< By the address of a file's name in the context.
};

} // namespace irscope
