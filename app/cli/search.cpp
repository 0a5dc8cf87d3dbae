/// `irscope-cli search`: the steps at which a text appears or disappears.
#include "diff/search.h"

#include "invocation.h"
#include "terminal.h"

#include <QJsonArray>

#include <iomanip>
#include <iostream>

namespace irscope::cli {
namespace {

using Style = Terminal::Style;

std::string partOf(const Trace &trace, const Sighting &sighting) {
    const std::string name = trace.nameAt(sighting.part, sighting.step);
    return name.empty() ? "[module]" : name;
}

void print(const Trace &trace, const Sighting &sighting, const Terminal &terminal) {
    constexpr std::size_t longestLine = 300;
    std::string pass = sighting.step == StepIndex::Input ? "input" : trace[trace[sighting.step].start.pass];
    pass.resize(std::max<std::size_t>(pass.size(), 24), ' ');
    const bool grew = sighting.after > sighting.before;
    std::cout << std::setw(7) << number(sighting.step) << "  " << terminal(Style::Bold, pass) << ' '
              << printable(partOf(trace, sighting)) << "  "
              << terminal(grew ? Style::Green : Style::Red, sighting.kind())
              << terminal(Style::Faint, " (" + std::to_string(sighting.before) + " -> " +
                                            std::to_string(sighting.after) + ')')
              << "\n         " << (grew ? '+' : '-') << ' ' << printable(sighting.line.substr(0, longestLine))
              << (sighting.line.size() > longestLine ? "...\n" : "\n");
}

int search(Invocation &invocation) {
    const Options &options = invocation.options;
    const std::string &text = options.given.at("TEXT");
    if (flattened(text).empty())
        return invocation.fail({"the text to search for is empty", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    std::vector<Sighting> sightings = searchSteps(trace, {text, invocation.function(), invocation.step()});
    if (!options.given.contains("--all"))
        std::erase_if(sightings, [](const Sighting &sighting) { return !sighting.isTurn(); });

    const Terminal terminal(options.colour);
    QJsonArray matches;
    for (const Sighting &sighting : sightings) {
        if (!options.json) {
            print(trace, sighting, terminal);
            continue;
        }
        matches.append(
            QJsonObject{{"step", qint64{number(sighting.step)}},
                        {"pass", sighting.step == StepIndex::Input
                                     ? QJsonValue()
                                     : QString::fromStdString(trace[trace[sighting.step].start.pass])},
                        {"function", QString::fromStdString(partOf(trace, sighting))},
                        {"kind", sighting.kind()},
                        {"before", qint64{sighting.before}},
                        {"after", qint64{sighting.after}},
                        {"text", QString::fromStdString(sighting.line)}});
    }
    if (!options.json && sightings.empty())
        std::cout << terminal(Style::Faint, "No line holds that text at any step.") << '\n';
    return invocation.finish({{"matches", matches}});
}

} // namespace

Command searchCommand() {
    return {"search",
            search,
            "List the steps at which a text appears in a function or disappears from it",
            "  irscope-cli search a.c '<4 x i32>'\n  irscope-cli search a.c alloca --function main --all",
            {{"TEXT", "", "What to look for within a line, in either case", true},
             {"--all", nullptr, "List every step that changes the number of lines with the text"}}};
}

} // namespace irscope::cli
