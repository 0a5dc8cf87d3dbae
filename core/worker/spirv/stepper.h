/// Runs the SPIR-V steps of a pipeline: announces each step, then records and validates its result.
#pragma once

#include "worker/common/channel.h"
#include "worker/spirv/tools/tools.h"
#include "worker/writer/step_writer.h"

namespace irscope::spirv {

class Recorder;

[[nodiscard]] inline bool runsInSpirvOpt(const PassNode &node) {
    return node.enabled && node.stage == Stage::OptimiseSpirv;
}

class StepRunner {
public:
    /// No spirv-opt pass runs after the request's export step.
    StepRunner(const RunRequest &request, Channel &channel, StepWriter &steps)
        : request_(request), channel_(channel), steps_(steps) {}

    /// Attributes the following steps to this kernel's module.
    void setKernel(const std::string &name) { kernel_ = steps_.tables().intern(name); }
    /// Returns true if the current step is exported only for display, so its module may be invalid.
    [[nodiscard]] bool isExportedAsShown() const {
        return request_.exportFormat == ExportFormat::AsShown && steps_.latest() == request_.exportStep;
    }
    /// Starts a step, which the caller ends with the writer.
    void begin(const PassNode &node, RunReason runReason);
    /// Counts a step of a module that is not exported, so that later steps keep their numbers.
    void skip(const PassNode &node);

    /// Runs the enabled passes of spirv-opt. A pass that fails, or a result that is invalid, ends the run.
    /// Unless it is empty, `debugBuild` goes through the same passes, for its source locations (locations.h).
    [[nodiscard]] Words optimise(const Words &input, const ValidationRules &rules, Recorder *recorder,
                                 const Words &debugBuild = {});

private:
    class ModuleRun;

    const RunRequest &request_;
    Channel &channel_;
    StepWriter &steps_;
    TextId kernel_{};
};

} // namespace irscope::spirv
