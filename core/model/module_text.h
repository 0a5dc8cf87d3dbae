/// A whole module as a trace knows it, for when there is no running it again.
#pragma once

#include "model/ids.h"

#include <string>

namespace irscope {

class Trace;

/// Its globals and functions, then the attribute groups and metadata that they use.
[[nodiscard]] std::string moduleText(const Trace &trace, StepIndex step);

} // namespace irscope
