/// Clones helper functions, once for each combination of resources that they are called with.
#pragma once

#include "passes/resources/parameter_plan.h"

namespace irscope {

class Remarks;

/// Specialises the parameters that the plan kept because of their calls; rewrite its direct ones first. A
/// clone drops a resource parameter, or takes an index instead. Returns true if the module changed.
bool specializeHelpers(llvm::Module &module, const ParameterPlan &plan, FetchCache &fetches,
                       const Remarks &remarks);

} // namespace irscope
