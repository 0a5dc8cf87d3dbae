#include "analysis/explain/cost_totals.h"

#include "base/text.h"

#include <charconv>
#include <cmath>

namespace irscope {

std::optional<double> cyclesOf(const FunctionCost &function) {
    double sum = 0;
    for (const LoopCost &loop : function.loops) {
        if (loop.cycles < 0)
            return std::nullopt;
        sum += loop.isRemainder ? 0 : loop.cycles / loop.sourceIterations;
    }
    return sum;
}

std::optional<double> totalOf(const Costs &costs, Metric metric, const std::string &function) {
    double sum = 0;
    for (const FunctionCost &cost : costs.functions) {
        if (!function.empty() && cost.name != function)
            continue;
        const double amount = metric == Metric::Bytes ? double(cost.bytes) : cyclesOf(cost).value_or(-1);
        if (amount < 0)
            return std::nullopt;
        sum += amount;
    }
    return sum;
}

std::string whyNoTotal(const Costs &costs, Metric metric) {
    for (const FunctionCost &function : costs.functions)
        for (const LoopCost &loop : function.loops)
            if (metric == Metric::Cycles && loop.cycles < 0)
                return "the loop " + loop.header + " of " + function.name +
                       " has no estimate: " + loop.bottleneck;
    return costs.whyNoBytes.empty() ? "a function has no symbol in the object file" : costs.whyNoBytes;
}

const FunctionCost *findFunction(const Costs &costs, const std::string &name) {
    const auto found = std::ranges::find(costs.functions, name, &FunctionCost::name);
    return found == costs.functions.end() ? nullptr : &*found;
}

std::string formatAmount(double amount, bool hasSign) {
    std::array<char, 400> digits{};
    const double rounded = std::round(amount * 100) / 100;
    char *end = std::to_chars(digits.begin(), digits.end(), std::abs(rounded), std::chars_format::fixed).ptr;
    return (rounded < 0 ? "−" : !hasSign ? "" : rounded > 0 ? "+" : "±") + std::string(digits.begin(), end);
}

std::string describeChange(const Costs &baseline, const std::string &inBaseline, const Costs &run,
                           const std::string &inRun) {
    std::vector<std::string> parts;
    if (const auto was = totalOf(baseline, Metric::Bytes, inBaseline),
        is = totalOf(run, Metric::Bytes, inRun);
        was && is)
        parts.push_back(formatAmount(*is - *was, true) + (std::abs(*is - *was) == 1 ? " byte" : " bytes"));
    const auto was = totalOf(baseline, Metric::Cycles, inBaseline);
    const auto is = totalOf(run, Metric::Cycles, inRun);
    if (was && is && (*was > 0 || *is > 0))
        parts.push_back(*was == 0 || *is == 0 ? formatAmount(*is - *was, true) + " cycles in loops"
                        : formatAmount(*is / *was) == "1" ? "the same cycles"
                                                          : formatAmount(*is / *was) + " times the cycles");
    return join(parts, ", ");
}

std::string describe(const LoopCost &loop) {
    if (loop.cycles < 0)
        return "no estimate: " + loop.bottleneck;
    return "about " + formatAmount(loop.cycles) + " cycles for " +
           (loop.sourceIterations == 1 ? "an iteration"
                                       : std::to_string(loop.sourceIterations) + " iterations") +
           (loop.isRemainder ? " of the remainder" : "") + ", limited by " + loop.bottleneck;
}

} // namespace irscope
