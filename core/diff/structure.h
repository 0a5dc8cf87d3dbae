/// Compares listings from different traces, which share no ids, by matching their structure.
#pragma once

#include "diff/comparison.h"

namespace irscope {

/// A trace at one step.
struct Moment {
    const Trace &trace;
    StepIndex step{};
};

/// Values are matched by name where they have one, and otherwise by their place among lines that read alike.
/// Metadata and attribute groups are compared by content. In the result, `after` bears the ids of `before`.
[[nodiscard]] Comparison compareByStructure(Listing before, Moment beforeAt, Listing after, Moment afterAt);

} // namespace irscope
