/// `irscope-cli totals`: sums the time and the changes of each pass.
#include "analysis/history/totals.h"

#include "command.h"
#include "output.h"

namespace irscope::cli {
namespace {

/// The column to sort by. The first is the default.
enum class Column : std::uint8_t { Time, Runs, Changes, Instructions, Missed, Name };
using enum Column;

std::vector<PassTotal> sorted(std::vector<PassTotal> passes, Column key, const Trace &trace) {
    std::ranges::sort(passes, {}, [&](const PassTotal &total) {
        const std::int64_t amount = key == Runs           ? total.runs
                                    : key == Changes      ? total.changes
                                    : key == Missed       ? total.missed
                                    : key == Instructions ? -total.growth
                                    : key == Name         ? 0
                                                          : static_cast<std::int64_t>(total.microseconds);
        return std::pair(-amount, std::string_view(trace[total.pass]));
    });
    return passes;
}

int totals(Invocation &invocation, const Column &key) {
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Options &options = invocation.options;
    const Trace &trace = invocation.trace();
    Totals sums(invocation.function());
    sums.extend(trace, invocation.step());

    const Terminal terminal = invocation.terminal();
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
        std::cout << terminal(Style::Bold,
                              row("Time (ms)", "Runs", "Changes", "Instructions", "Missed") + "Pass")
                  << '\n';
    QJsonArray passes;
    for (const PassTotal &total : sorted(sums.passes(), key, trace)) {
        const auto microseconds = static_cast<qint64>(total.microseconds);
        if (options.json)
            passes.append(QJsonObject{{"pass", text(trace[total.pass])},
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

void declareTotals(Command &command) {
    Column &key = command.define("totals", totals, "Sum the time and the effect of each pass",
                                 "  irscope-cli totals a.c\n"
                                 "  irscope-cli totals a.c --function main --sort instructions");
    command.addChoice("--sort", key,
                      {{"time", Time},
                       {"runs", Runs},
                       {"changes", Changes},
                       {"instructions", Instructions},
                       {"missed", Missed},
                       {"name", Name}},
                      "The column to sort by (default: time)");
}

} // namespace irscope::cli
