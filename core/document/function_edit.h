/// Creates and stores the user's edits of a function's IR text, and locates the errors in them.
///
/// An edit's text defines every metadata node and attribute group that it names. So it means the same in any
/// run, however that run numbers them.
#pragma once

#include "model/trace.h"
#include "protocol/settings.h"

namespace irscope {

/// Returns why the function cannot be edited after `step`; empty if it can.
[[nodiscard]] std::string whyNotEditable(const Trace &trace, const Pipeline &pipeline, ValueId function,
                                         StepIndex step);

/// Returns an edit that holds the function's unchanged text after `step`.
[[nodiscard]] FunctionEdit startEdit(const Trace &trace, ValueId function, StepIndex step);

/// Makes an edit from a changed copy of what `show` prints. Metadata and attribute numbers that the text does
/// not define refer to the function's own at `step`.
[[nodiscard]] Result<FunctionEdit> editFrom(std::string text, const Trace &trace, const Pipeline &pipeline,
                                            StepIndex step);

/// Returns true if both edit the same function after the same step. The settings hold only one such edit.
[[nodiscard]] bool isSamePlace(const FunctionEdit &a, const FunctionEdit &b);
void putEdit(Settings &settings, FunctionEdit edit);

/// Returns the step that applied `edit`, if the trace has it.
[[nodiscard]] std::optional<StepIndex> findEditStep(const Trace &trace, const FunctionEdit &edit);

struct EditError {
    int line = 0;   ///< From 1; 0 if the error has no position in the text.
    int column = 0; ///< From 1, in bytes.
    std::string cause;
};

/// Extracts the position and cause from the failure of a run that ended in an edit's step.
[[nodiscard]] EditError editErrorIn(const Failure &failure);
/// Returns `failure` with its position prefixed by `file`, which the edit's text came from.
[[nodiscard]] Failure inFile(Failure failure, const std::string &file);

} // namespace irscope
