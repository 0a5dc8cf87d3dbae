/// Names the modules of a command's jobs, and finds the one that a request asks for.
#pragma once

#include "worker/compiler/handover.h"
#include "worker/compiler/job.h"

namespace irscope {

struct JobModule {
    std::size_t job = 0;
    SeenModule seen;
    std::string name; ///< Empty if only the recorder can tell.

    /// Returns true for a unit of rustc that is optimised again, together with others, before it is compiled.
    [[nodiscard]] bool isPreLink() const;
};

/// Returns the modules that one job has noted, with their names, in an order that is the same in every run.
[[nodiscard]] std::vector<JobModule> nameModules(const Plan &plan, std::size_t job,
                                                 std::vector<SeenModule> seen);

[[nodiscard]] bool isLtoName(const std::string &name);

/// Returns the module that such a name stands for, without running any job. Any other name gives the first
/// module. Returns nothing if no job could have it.
[[nodiscard]] std::optional<JobModule> moduleNamed(const Plan &plan, const std::string &name);

/// Returns the module that `Settings::module` names, else the first with the wanted function, else the first.
[[nodiscard]] Result<JobModule> chooseModule(const std::vector<JobModule> &modules,
                                             const RunRequest &request);

} // namespace irscope
