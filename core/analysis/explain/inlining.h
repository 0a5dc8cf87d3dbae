/// The fate of a function: where it was inlined, where it is still called and why, and when it was deleted.
#pragma once

#include "analysis/history/history.h"

namespace irscope {

struct FunctionFate {
    struct InlinedCall {
        ValueId caller{};
        StepIndex step{};
        SourcePosition position;
    };

    struct Caller {
        History::ValueState call; ///< The first that is left.
        std::uint32_t calls = 0;
        std::string reason;
    };

    std::vector<InlinedCall> inlinedInto; ///< One for each call, in order.
    std::vector<Caller> keptIn;
    std::optional<StepIndex> deleted;
};

/// Reads the steps up to `last`, which must come before code generation.
[[nodiscard]] FunctionFate fateOf(const Trace &trace, ValueId function, StepIndex last);

/// Returns a sentence such as "Inlined at 49 calls in 20 functions, kept in 3 functions".
[[nodiscard]] std::string summaryOf(const FunctionFate &fate);

} // namespace irscope
