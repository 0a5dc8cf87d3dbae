/// The user's edits of a function's text: what they start from, where they belong, and what is wrong with
/// them.
///
/// An edit's text defines every metadata node and attribute group that it names. So it means the same in any
/// run, however that run numbers them.
#pragma once

#include "model/trace.h"

namespace irscope {

/// Why the function cannot be edited after that step; empty if it can.
[[nodiscard]] std::string whyNotEditable(const Trace &trace, const Pipeline &pipeline, ValueId function,
                                         StepIndex step);

/// An edit that changes nothing yet.
[[nodiscard]] FunctionEdit startEdit(const Trace &trace, ValueId function, StepIndex step);

/// From a changed copy of what `show` prints. Numbers that the text does not define mean what they mean in
/// the function at that step.
[[nodiscard]] Result<FunctionEdit> editFrom(std::string text, const Trace &trace, const Pipeline &pipeline,
                                            StepIndex step);

/// Whether both are of one function after one step. The settings hold only one of such edits.
[[nodiscard]] bool isSamePlace(const FunctionEdit &a, const FunctionEdit &b);
void putEdit(Settings &settings, FunctionEdit edit);

/// The step that an edit has become, if the trace has it.
[[nodiscard]] std::optional<StepIndex> findEditStep(const Trace &trace, const FunctionEdit &edit);

struct EditError {
    int line = 0;   ///< From 1; 0 if the fault has no place in the text.
    int column = 0; ///< From 1, in bytes.
    std::string cause;
};

/// From the failure of a run that ended in an edit's step.
[[nodiscard]] EditError editErrorIn(const Failure &failure);
/// The same failure, with its place given in the file that the text came from.
[[nodiscard]] Failure inFile(Failure failure, const std::string &file);

} // namespace irscope
