/// Takes the selection to a value at a step.
#pragma once

#include "workspace/selection.h"

namespace irscope {

/// A part without a body is shown in the module's outline.
inline void goToValue(Selection &selection, StepIndex step, ValueId part, ValueId block, ValueId value) {
    selection.setFunction(selection.trace().isFunctionAround(part, step) ? part : ValueId::None);
    selection.goTo(step);
    selection.focus(block, value);
}

} // namespace irscope
