/// Finds the steps at which conflicts arise or bindings disappear.
#pragma once

#include "analysis/resources/graph_cache.h"

namespace irscope {

struct ResourceWarning {
    /// The first three are those of a Conflict.
    enum class Kind : std::uint8_t { Collision, Mismatch, Interface, Removed };

    Kind kind = Kind::Collision;
    StepIndex step{}; ///< The step that causes it; Input for a conflict that the input already has.
    std::string message;
    std::int64_t set = Resource::none;
    std::int64_t binding = Resource::none;
};

/// Returns "collision", "mismatch", "interface" or "removed".
[[nodiscard]] const char *nameOf(ResourceWarning::Kind kind);

/// Finds and caches the warnings. Builds graphs only for steps that change how bindings are declared or used.
class ResourceWarnings {
public:
    explicit ResourceWarnings(ResourceGraphCache &graphs) : graphs_(graphs) {}

    /// Returns the warnings caused by the steps in (`base`, `step`] and the conflicts that remain after
    /// `step`, in step order. `step` must be complete.
    [[nodiscard]] std::vector<ResourceWarning> between(StepIndex base, StepIndex step);

private:
    struct Found {
        ResourceWarning warning;
        StepIndex until{}; ///< The first step after which the warning no longer applies.
        Conflict conflict;
    };

    void examine(StepIndex step);

    ResourceGraphCache &graphs_;
    std::vector<Found> found_;
    StepIndex unexamined_ = StepIndex::Input;
};

} // namespace irscope
