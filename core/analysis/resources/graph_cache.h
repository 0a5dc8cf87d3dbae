/// Joins the facts of a module's versions into its resource graph at one step.
#pragma once

#include "analysis/resources/graph.h"

#include <unordered_map>

namespace irscope {

/// Remembers what it has read from CPU code, so that a neighbouring step of a large module comes quickly.
class ResourceGraphCache {
public:
    explicit ResourceGraphCache(const Trace &trace) : trace_(trace) {}

    /// Every fate in it is Same.
    [[nodiscard]] ResourceGraph at(StepIndex step);
    [[nodiscard]] const Trace &trace() const { return trace_; }

private:
    const Trace &trace_;
    std::unordered_map<const Version *, ResourceFacts> read_;
};

} // namespace irscope
