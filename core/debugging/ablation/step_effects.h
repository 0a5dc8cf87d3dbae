/// Finds the later steps that depend on one step, by running again without it.
#pragma once

#include "document/measuring.h"

namespace irscope {

struct StepEffects {
    std::vector<StepIndex> lost; ///< The steps that changed something, and without the step do not.
    std::vector<StepIndex>
        gained; ///< The steps of `without` that changed something, and with the step do not.
    std::shared_ptr<const Trace> without;
};

/// `trace` is the whole run of the recipe.
Task<Result<StepEffects>> effectsOf(RunRecipe recipe, std::shared_ptr<const Trace> trace, StepIndex step);

} // namespace irscope
