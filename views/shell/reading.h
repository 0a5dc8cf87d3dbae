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

/// Returns the name of the tab on which an input opens: a document's own, Result for source, and else the
/// `current` tab, or Diff in place of Result.
[[nodiscard]] QString firstViewFor(const Bookmark &saved, const Input &input, const QString &current);

} // namespace irscope
