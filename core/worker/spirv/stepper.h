/// Runs the steps of a pipeline that work on SPIR-V: announces each, records what it left, and validates
/// that.
#pragma once

#include "worker/common/tables.h"
#include "worker/spirv/binary.h"

#include <chrono>

namespace irscope::spirv {

class Recorder;

class StepRunner {
public:
    using Clock = std::chrono::steady_clock;

    /// `latest` is the last step before these. Passes of spirv-opt after the request's export step do not
    /// run.
    StepRunner(const RunRequest &request, Tables &tables, StepIndex latest = StepIndex::Input);

    /// The steps from now on are those of this kernel's module.
    void setKernel(const std::string &name) { kernel_ = tables_.intern(name); }
    /// Whether the node's next step is one that the user skips.
    [[nodiscard]] bool willSkip(const PassNode &node) const;
    /// Whether the step that began last is only to be shown, so that it does not matter if it is invalid.
    [[nodiscard]] bool isExportedAsShown() const { return showsStep_ && latest_ == exportStep_; }
    /// Announces a step, and gives whether it is to run.
    bool begin(const PassNode &node, RunReason runReason = RunReason::Optional);
    void end(Clock::duration taken);
    [[nodiscard]] StepIndex latest() const { return latest_; }

    /// Runs the ticked passes of spirv-opt. One that fails or leaves an invalid module ends the run.
    [[nodiscard]] Words optimise(const Words &input, const ValidationRules &rules, Recorder *recorder);

private:
    const Pipeline &pipeline_;
    Tables &tables_;
    std::vector<StepKey> skips_; ///< Their occurrences count down.
    StepIndex exportStep_;
    bool showsStep_;
    StepIndex latest_;
    TextId kernel_{};
};

/// False if the pipeline has the option --skip-validation.
[[nodiscard]] bool validatesSteps(const Pipeline &pipeline);

} // namespace irscope::spirv
