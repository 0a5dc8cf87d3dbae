/// Runs the SPIR-V steps of a pipeline: announces each step, then records and validates its result.
#pragma once

#include "worker/common/tables.h"
#include "worker/spirv/binary.h"

#include <chrono>

namespace irscope::spirv {

class Recorder;

class StepRunner {
public:
    using Clock = std::chrono::steady_clock;

    /// `latest` is the last step before these. No spirv-opt pass runs after the request's export step.
    StepRunner(const RunRequest &request, Tables &tables, StepIndex latest = StepIndex::Input);

    /// Attributes the following steps to this kernel's module.
    void setKernel(const std::string &name) { kernel_ = tables_.intern(name); }
    /// Returns true if the user skips the node's next step.
    [[nodiscard]] bool willSkip(const PassNode &node) const;
    /// Returns true if the current step is exported only for display, so its module may be invalid.
    [[nodiscard]] bool isExportedAsShown() const { return showsStep_ && latest_ == exportStep_; }
    /// Announces a step. Returns true if its pass should run.
    bool begin(const PassNode &node, RunReason runReason = RunReason::Optional);
    void end(Clock::duration taken);
    [[nodiscard]] StepIndex latest() const { return latest_; }

    /// Runs the enabled passes of spirv-opt. A pass that fails or leaves an invalid module ends the run.
    [[nodiscard]] Words optimise(const Words &input, const ValidationRules &rules, Recorder *recorder);

private:
    const Pipeline &pipeline_;
    Tables &tables_;
    std::vector<StepKey> skips_; ///< The steps to skip. Each `occurrence` counts down to 0.
    StepIndex exportStep_;
    bool showsStep_;
    StepIndex latest_;
    TextId kernel_{};
};

/// Returns false if the pipeline has the option --skip-validation.
[[nodiscard]] bool validatesSteps(const Pipeline &pipeline);

} // namespace irscope::spirv
