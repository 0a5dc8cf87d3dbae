/// Copies helpers, once for each combination of resources that they are called with.
#pragma once

#include "passes/resources/parameter_plan.h"

namespace irscope {

class Remarks;

/// Works on the parameters that the plan kept because of their calls, after its direct ones have been
/// rewritten. A copy has no parameter for a resource, or an index in its stead. Tells whether the module
/// changed.
bool specializeHelpers(llvm::Module &module, const ParameterPlan &plan, Roots &roots, const Remarks &remarks);

} // namespace irscope
