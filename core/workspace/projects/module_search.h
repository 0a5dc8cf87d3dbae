/// Finds the modules of a project that define a function, by running the front ends of the likely ones first.
#pragma once

#include "client/task.h"
#include "workspace/opening.h"

namespace irscope {

/// Returns those that define a function of exactly this name, or else those that have it as a short name.
[[nodiscard]] std::vector<std::string> modulesDefining(const record::Modules &modules,
                                                       const std::string &function);

/// Starts a run that only lists the modules of a compiler's command.
[[nodiscard]] std::unique_ptr<Run> listModules(Input input, Settings settings, const Limits &limits);

/// Receives a sentence on how far a search has come.
using SearchProgress = std::function<void(const QString &)>;

struct ModuleSearch {
    std::shared_ptr<const Project> project;
    RunOptions options;
    std::string function;
    /// If set, the search goes on through all entries whose source has the function's name.
    bool findsAll = false;
    SearchProgress progress;
};

/// The result is never empty. An entry that needs consent is not compiled. It is the result if its source has
/// the function's name and no other entry of that kind defines it.
Task<Result<std::vector<ModulePlace>>> searchModules(ModuleSearch search);

/// Prepares the module that --module names, else the one that defines --function, else the first.
Task<Result<PreparedInput>> prepareProject(std::shared_ptr<const Project> project, RunOptions options,
                                           SearchProgress progress);

} // namespace irscope
