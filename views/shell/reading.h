/// Reads and prepares an input for the window, without blocking the GUI thread.
#pragma once

#include "client/task.h"
#include "workspace/opening.h"

namespace irscope {

class Workbench;

/// Prepares `text` or, without it, the file `options.file`. On failure, shows the error and returns nothing.
/// Unless the caller `canAsk` the user, a document that needs permissions is a failure.
Task<std::optional<PreparedInput>> readAndPrepare(Workbench &workbench, RunOptions options, bool canAsk,
                                                  std::optional<Input> text = {});

} // namespace irscope
