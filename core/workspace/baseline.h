/// A run that has ended, kept so that later ones can be compared with it.
#pragma once

#include "model/trace.h"

#include <memory>

namespace irscope {

struct Baseline {
    /// What the trace follows from, and can be made from again.
    Input input;
    Settings settings;
    std::shared_ptr<const Trace> trace;
    std::optional<std::string> compiled; ///< For source.
};

} // namespace irscope
