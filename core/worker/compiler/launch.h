/// Starts one job of a compiler's command, with the recorder loaded into it or without.
#pragma once

#include "worker/compiler/handover.h"
#include "worker/compiler/job.h"

namespace irscope {

/// Runs the job, and returns its `waitpid` status. It prints where the worker does, unless `log` is given.
/// With a `handover`, the recorder is loaded into it, and may go on with the stream of records.
[[nodiscard]] Result<int> launch(Job job, const Plan &plan, const RunRequest &request,
                                 const Handover *handover = nullptr, const std::filesystem::path &log = {});

/// Stops this process, a child that is to run a build's command, from writing the build's files. That command
/// may have options for outputs that irscope does not know.
void protectOutputs(const RunRequest &request);

[[nodiscard]] HandoverFolder handoverFolderOf(const RunRequest &request);

} // namespace irscope
