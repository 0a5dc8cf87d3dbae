/// Finds the steps at which bindings collide or disappear.
#pragma once

#include "analysis/resources/graph_cache.h"

namespace irscope {

struct ResourceWarning {
    enum class Kind : std::uint8_t { Collision, Removed };

    Kind kind = Kind::Collision;
    StepIndex step{}; ///< The one that causes it; the input for a collision that was there from the start.
    std::string message;
    std::string entryPoint; ///< Of a collision.
    std::int64_t set = Resource::none;
    std::int64_t binding = Resource::none;
    std::vector<std::string> names; ///< Of the resources.
};

/// "collision" or "removed".
[[nodiscard]] const char *nameOf(ResourceWarning::Kind kind);

/// Looks at each step once, and closely only at those that change who names which binding.
class ResourceWarnings {
public:
    explicit ResourceWarnings(ResourceGraphCache &states) : states_(states) {}

    /// Those that the steps after `base`, up to `step`, cause, and the collisions that stand after `step`, in
    /// the order of their steps. No change may still be on its way for `step`.
    [[nodiscard]] std::vector<ResourceWarning> between(StepIndex base, StepIndex step);

private:
    struct Found {
        ResourceWarning warning;
        StepIndex until{}; ///< The first step after which it no longer stands.
    };

    void examine(StepIndex step);

    ResourceGraphCache &states_;
    std::vector<Found> found_;
    StepIndex unexamined_ = StepIndex::Input;
};

} // namespace irscope
