/// Names the source variable that an IR value stands for, with or without debug information.
#pragma once

#include "analysis/history/history.h"

#include <map>
#include <unordered_map>

namespace irscope {

class SourceVariables {
public:
    explicit SourceVariables(const Trace &trace) : trace_(trace) {}

    /// Returns the variable of a debug record that has the value, or else the one whose alloca the value was
    /// stored in at some step. A value that has neither takes that of the value that it copies or replaces.
    /// Returns an empty string for a temporary.
    [[nodiscard]] std::string of(const History::ValueState &value, int depth = 0);
    [[nodiscard]] History historyOf(const History::ValueState &value);

private:
    using Names = std::unordered_map<ValueId, std::string>;

    [[nodiscard]] const Names &namesIn(ValueId function);

    const Trace &trace_;
    std::map<ValueId, Names> names_;
    std::map<ValueId, BlameIndex> indices_;
};

} // namespace irscope
