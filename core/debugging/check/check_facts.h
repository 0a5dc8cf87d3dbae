/// Puts the result of a check into words, for the window and for the command line.
#pragma once

#include "analysis/explain/facts.h"
#include "debugging/check/check.h"

namespace irscope {

struct DescribedFinding {
    std::string what;       ///< Such as "the addition at line 4 overflows (nsw)".
    Span instruction;       ///< Its text is empty if the instruction is not known.
    std::uint32_t line = 0; ///< 0 if it is not known.
    std::string file;
};

[[nodiscard]] DescribedFinding describe(const PlacedFinding &placed);

/// Returns a sentence or two. `trace` is that of the result's step.
[[nodiscard]] std::string summaryOf(const CheckResult &result, const Trace &trace);

/// Returns the details that go below the summary.
[[nodiscard]] Facts factsOf(const CheckResult &result);

} // namespace irscope
