/// `irscope-cli totals`: sums the time and the changes of each pass.
#include "analysis/history/totals.h"

#include "invocation.h"
#include "terminal.h"

#include <QJsonArray>

#include <iostream>

namespace irscope::cli {
namespace {

std::vector<PassTotal> sorted(std::vector<PassTotal> passes, const std::string &key, const Trace &trace) {
    std::ranges::sort(passes, {}, [&](const PassTotal &total) {
        const std::int64_t amount = key == "runs"           ? total.runs
                                    : key == "changes"      ? total.changes
                                    : key == "missed"       ? total.missed
                                    : key == "instructions" ? -total.growth
                                    : key == "name"         ? 0
                                                            : static_cast<std::int64_t>(total.microseconds);
        return std::pair(-amount, std::string_view(trace[total.pass]));
    });
    return passes;
}

int totals(Invocation &invocation) {
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Options &options = invocation.options;
    const Trace &trace = invocation.trace();
    Totals sums(invocation.function());
    sums.extend(trace, invocation.step());

    const Terminal terminal(options.colour);
    const auto row = [](const auto &time, const auto &runs, const auto &changes, const auto &growth,
                        const auto &missed) {
        return QStringLiteral("%1 %2 %3 %4 %5  ")
            .arg(time, 10)
            .arg(runs, 8)
            .arg(changes, 8)
            .arg(growth, 13)
            .arg(missed, 7)
            .toStdString();
    };
    if (!options.json)
        std::cout << terminal(Terminal::Style::Bold,
                              row("Time (ms)", "Runs", "Changes", "Instructions", "Missed") + "Pass")
                  << '\n';
    QJsonArray passes;
    const auto key = options.given.find("--sort");
    for (const PassTotal &total :
         sorted(sums.passes(), key == options.given.end() ? "time" : key->second, trace)) {
        const auto microseconds = static_cast<qint64>(total.microseconds);
        if (options.json)
            passes.append(QJsonObject{{"pass", QString::fromStdString(trace[total.pass])},
                                      {"runs", qint64{total.runs}},
                                      {"changes", qint64{total.changes}},
                                      {"skips", qint64{total.skips}},
                                      {"missed", qint64{total.missed}},
                                      {"instructions", qint64{total.growth}},
                                      {"microseconds", microseconds}});
        else
            std::cout << row(QString::number(microseconds / 1e3, 'f', 2), total.runs, total.changes,
                             (total.growth > 0 ? "+" : "") + QString::number(total.growth), total.missed)
                      << printable(trace[total.pass]) << '\n';
    }
    return invocation.finish({{"passes", passes}});
}

} // namespace

Command totalsCommand() {
    return {"totals",
            totals,
            "Sum the time and the effect of each pass",
            "  irscope-cli totals a.c\n  irscope-cli totals a.c --function main --sort instructions",
            {{"--sort",
              "WORD",
              "The column to sort by (default: time)",
              false,
              {"time", "runs", "changes", "instructions", "missed", "name"}}}};
}

} // namespace irscope::cli
