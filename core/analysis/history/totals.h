/// The time and effect of each pass, summed over its steps.
#pragma once

#include "model/trace.h"

#include <unordered_map>

namespace irscope {

struct PassTotal {
    TextId pass{};
    std::uint32_t runs = 0;
    std::uint32_t changes = 0;
    std::uint32_t skips = 0;
    std::uint32_t missed = 0; ///< The number of missed-optimization remarks.
    std::int64_t growth = 0;  ///< The change in the number of instructions.
    std::uint64_t microseconds = 0;
};

class Totals {
public:
    /// With a function, only the steps that ran on it or changed it count, and only their effect on it.
    explicit Totals(ValueId function = ValueId::None) : function_(function) {}

    /// Adds the steps that have not been counted yet, up to `last`.
    void extend(const Trace &trace, StepIndex last);
    /// Returns the totals in the order in which the passes first ran.
    [[nodiscard]] const std::vector<PassTotal> &passes() const { return passes_; }

private:
    ValueId function_;
    StepIndex counted_ = StepIndex::Input;
    std::vector<PassTotal> passes_;
    std::unordered_map<TextId, std::size_t> rows_;
};

} // namespace irscope
