/// Sums up measured costs, and puts their differences into words.
#pragma once

#include "model/costs.h"

#include <array>
#include <optional>

namespace irscope {

enum class Metric : std::uint8_t { Instructions, Bytes, Cycles };
constexpr std::array metricNames = {"instructions", "bytes", "cycles"};

/// Returns the cycles for one iteration of the source's loop, summed over the innermost loops that are not
/// remainders. So a vectorised loop counts less than a scalar one. Returns nothing if a loop has no estimate.
[[nodiscard]] std::optional<double> cyclesOf(const FunctionCost &function);

/// Returns the bytes or cycles of the function with this name, or of all functions for an empty name. A
/// function that is not there has 0.
[[nodiscard]] std::optional<double> totalOf(const Costs &costs, Metric metric,
                                            const std::string &function = {});
/// Returns why `totalOf` has no result.
[[nodiscard]] std::string whyNoTotal(const Costs &costs, Metric metric);

[[nodiscard]] const FunctionCost *findFunction(const Costs &costs, const std::string &name);

/// Formats a number with at most two decimals, and with its sign if `hasSign`.
[[nodiscard]] std::string formatAmount(double amount, bool hasSign = false);

/// Returns a text such as "+212 bytes, 1.8 times the cycles", for functions as in `totalOf`.
[[nodiscard]] std::string describeChange(const Costs &baseline, const std::string &inBaseline,
                                         const Costs &run, const std::string &inRun);

/// Returns a text such as "about 2.1 cycles for 8 iterations, limited by SKLPort5".
[[nodiscard]] std::string describe(const LoopCost &loop);

} // namespace irscope
