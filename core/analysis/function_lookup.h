/// Finds a function by any of the names under which irscope shows it.
#pragma once

#include "model/trace.h"

namespace irscope {

/// Like `Trace::findFunction`, but also takes a unique short name such as `std::map::find`.
[[nodiscard]] Result<ValueId> findFunctionByAnyName(const Trace &trace, const std::string &name,
                                                    StepIndex step);

} // namespace irscope
