/// Counts the operations of each MLIR dialect, step by step.
#pragma once

#include "model/trace.h"

namespace irscope {

class DialectCounts {
public:
    struct AtStep {
        StepIndex step{};
        std::vector<std::uint32_t> counts; ///< By dialect. It ends before those that appear only later.

        [[nodiscard]] std::uint32_t of(std::size_t dialect) const {
            return dialect < counts.size() ? counts[dialect] : 0;
        }
    };

    /// With a function, only its operations count. Modules themselves never do.
    explicit DialectCounts(ValueId function = ValueId::None) : function_(function) {}

    /// Adds the steps that have not been counted yet, up to `last`.
    void extend(const Trace &trace, StepIndex last);

    /// Returns the dialects in the order in which they first appear.
    [[nodiscard]] const std::vector<std::string> &dialects() const { return dialects_; }
    /// Returns the input and the steps that changed MLIR, without those that left none.
    [[nodiscard]] const std::vector<AtStep> &steps() const { return steps_; }

private:
    void add(const Trace &trace, const Version *version, int sign);
    [[nodiscard]] std::size_t indexOf(std::string_view dialect);

    ValueId function_;
    StepIndex next_ = StepIndex::Input;
    std::vector<std::string> dialects_;
    std::vector<std::uint32_t> counts_;
    std::vector<AtStep> steps_;
};

} // namespace irscope
