/// A baseline: a finished run that is kept, so that later runs can be compared with it.
#pragma once

#include "model/trace.h"
#include "protocol/settings.h"

#include <memory>

namespace irscope {

struct Baseline {
    /// The input and settings from which the trace was made, and can be made again.
    Input input;
    Settings settings;
    std::shared_ptr<const Trace> trace;
};

} // namespace irscope
