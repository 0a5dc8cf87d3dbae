/// Starts one job of a compiler's command, with the recorder loaded into it or without.
#pragma once

#include "worker/compiler/handover.h"
#include "worker/compiler/job.h"

namespace irscope {

/// Runs the job, and returns its `waitpid` status. It prints where the worker does, unless `log` is given.
/// With a `handover`, the recorder is loaded into it, and may go on with the stream of records.
[[nodiscard]] Result<int> launch(Job job, const Plan &plan, const RunRequest &request,
                                 const Handover *handover = nullptr, const std::filesystem::path &log = {});

[[nodiscard]] HandoverFolder handoverFolderOf(const RunRequest &request);

} // namespace irscope
