/// Prints a whole module from a trace alone, for cases where the run cannot be repeated.
#pragma once

#include "model/ids.h"

#include <string>

namespace irscope {

class Trace;

/// Returns the globals and functions after the step, then the attribute groups and metadata that they use.
[[nodiscard]] std::string moduleText(const Trace &trace, StepIndex step);

} // namespace irscope
