/// Selects a value at a given step.
#pragma once

#include "workspace/selection.h"

namespace irscope {

/// `global` is the function or global that holds the value. Without a body, it is shown in the outline.
inline void goToValue(Selection &selection, StepIndex step, ValueId global, ValueId block, ValueId value) {
    selection.setFunction(selection.trace().isFunctionAround(global, step) ? global : ValueId::None);
    selection.goTo(step);
    selection.focus(block, value);
}

} // namespace irscope
