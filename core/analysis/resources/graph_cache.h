/// Builds a module's resource graph at one step from the resource facts of its functions and globals.
#pragma once

#include "analysis/resources/graph.h"

#include <unordered_map>

namespace irscope {

/// Caches the facts that it reads from CPU code, so that nearby steps of a large module are fast.
class ResourceGraphCache {
public:
    explicit ResourceGraphCache(const Trace &trace) : trace_(trace) {}

    /// Returns the graph after that step, with every node and edge marked as Same.
    [[nodiscard]] ResourceGraph at(StepIndex step);
    [[nodiscard]] const Trace &trace() const { return trace_; }

private:
    const Trace &trace_;
    std::unordered_map<const Version *, ResourceFacts> read_;
};

/// Reads the calls and the uses of globals from the recorded text of an LLVM function.
/// Used for CPU code, for which the worker records no resource facts. Follows an address only through
/// `getelementptr` and into memory intrinsics. Origins may include functions whose address is taken.
[[nodiscard]] ResourceFacts readResourceFacts(const Trace &trace, const Version &function);

} // namespace irscope
