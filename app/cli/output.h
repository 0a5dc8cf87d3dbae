/// The pieces of JSON and text that several commands print.
#pragma once

#include "analysis/explain/facts.h"
#include "terminal.h"

#include <QJsonArray>
#include <QJsonObject>

#include <array>
#include <iomanip>
#include <iostream>

namespace irscope::cli {

/// Indexed by `Remark::Kind`.
constexpr std::array remarkKinds = {"passed", "missed", "analysis"};

[[nodiscard]] inline QString text(const std::string &string) {
    return QString::fromStdString(string);
}

[[nodiscard]] inline QJsonValue textOrNull(const std::string &string) {
    return string.empty() ? QJsonValue() : text(string);
}

/// Returns null for -1, which is `Allocation::none` and `Resource::none`.
[[nodiscard]] inline QJsonValue numberOrNull(std::int64_t value) {
    return value == -1 ? QJsonValue() : QJsonValue(qint64{value});
}

[[nodiscard]] inline QJsonValue lineOrNull(std::uint32_t line) {
    return line == 0 ? QJsonValue() : QJsonValue(qint64{line});
}

[[nodiscard]] inline QJsonValue stepOrNull(std::optional<StepIndex> step) {
    return step ? QJsonValue(qint64{number(*step)}) : QJsonValue();
}

inline void print(const Facts &facts, const Terminal &terminal) {
    for (const Fact &fact : facts) {
        std::cout << terminal(Style::Bold, fact.label) << '\n';
        for (const Spans &line : fact.lines)
            std::cout << "  " << printable(textOf(line)) << '\n';
    }
}

/// Prints the columns with which a line about a step starts: its number and its pass.
inline void printStepColumns(const Trace &trace, StepIndex step, const Terminal &terminal) {
    std::string pass = step == StepIndex::Input ? "input" : trace[trace[step].start.pass];
    pass.resize(std::max<std::size_t>(pass.size(), 24), ' ');
    std::cout << std::setw(7) << number(step) << "  " << terminal(Style::Bold, pass) << ' ';
}

/// Returns the name of the step's pass, or null for the input.
[[nodiscard]] inline QJsonValue passOrNull(const Trace &trace, StepIndex step) {
    return step == StepIndex::Input ? QJsonValue() : text(trace[trace[step].start.pass]);
}

/// Returns `object` with the step's pass and unit added, and its number under `key`.
[[nodiscard]] inline QJsonObject withStep(QJsonObject object, const Trace &trace, StepIndex step,
                                          const char *key = "step") {
    object[key] = qint64{number(step)};
    object["pass"] = text(trace[trace[step].start.pass]);
    object["unit"] = text(trace[trace[step].start.unit]);
    return object;
}

/// Returns an object with the keys of `withStep`. Their values are null if there is no step.
[[nodiscard]] inline QJsonObject stepFields(const Trace &trace, std::optional<StepIndex> step) {
    return step ? withStep({}, trace, *step)
                : QJsonObject{{"step", QJsonValue()}, {"pass", QJsonValue()}, {"unit", QJsonValue()}};
}

/// Returns a text such as "2 added, 1 moved". It is empty if all counts are 0.
[[nodiscard]] inline std::string countsText(const Comparison::Counts &counts) {
    std::string summary;
    for (const auto &[count, word] : {std::pair(counts.added, "added"),
                                      {counts.removed, "removed"},
                                      {counts.changed, "changed"},
                                      {counts.moved, "moved"}})
        if (count > 0)
            summary += (summary.empty() ? "" : ", ") + std::to_string(count) + ' ' + word;
    return summary;
}

} // namespace irscope::cli
