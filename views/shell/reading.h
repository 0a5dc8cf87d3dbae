/// Reads a file for the window and applies the run options to it, without blocking the GUI thread.
#pragma once

#include "client/task.h"
#include "workspace/opening.h"

namespace irscope {

class Workbench;

/// Prepares `text` or, without it, what the options name. On failure, shows the error and returns nothing.
/// A document that needs consent is a failure, unless the caller `canAsk` the user for it afterwards.
Task<std::optional<PreparedInput>> readAndPrepare(Workbench &workbench, RunOptions options, bool canAsk,
                                                  std::optional<Input> text = {});

} // namespace irscope
