/// `irscope-cli search`: the steps at which a text appears or disappears.
#include "analysis/history/search.h"

#include "invocation.h"
#include "terminal.h"

#include <QJsonArray>

#include <iomanip>
#include <iostream>

namespace irscope::cli {
namespace {

using Style = Terminal::Style;

std::string partOf(const Trace &trace, const SearchMatch &searchMatch) {
    const std::string name = trace.nameAt(searchMatch.global, searchMatch.step);
    return name.empty() ? "[module]" : name;
}

void print(const Trace &trace, const SearchMatch &searchMatch, const Terminal &terminal) {
    constexpr std::size_t longestLine = 300;
    std::string pass =
        searchMatch.step == StepIndex::Input ? "input" : trace[trace[searchMatch.step].start.pass];
    pass.resize(std::max<std::size_t>(pass.size(), 24), ' ');
    const bool grew = searchMatch.after > searchMatch.before;
    std::cout << std::setw(7) << number(searchMatch.step) << "  " << terminal(Style::Bold, pass) << ' '
              << printable(partOf(trace, searchMatch)) << "  "
              << terminal(grew ? Style::Green : Style::Red, searchMatch.kind())
              << terminal(Style::Faint, " (" + std::to_string(searchMatch.before) + " -> " +
                                            std::to_string(searchMatch.after) + ')')
              << "\n         " << (grew ? '+' : '-') << ' '
              << printable(searchMatch.line.substr(0, longestLine))
              << (searchMatch.line.size() > longestLine ? "...\n" : "\n");
}

int search(Invocation &invocation) {
    const Options &options = invocation.options;
    const std::string &text = options.given.at("TEXT");
    if (flattened(text).empty())
        return invocation.fail({"the text to search for is empty", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    std::vector<SearchMatch> searchMatches =
        searchSteps(trace, {text, invocation.function(), invocation.step()});
    if (!options.given.contains("--all"))
        std::erase_if(searchMatches,
                      [](const SearchMatch &searchMatch) { return !searchMatch.appearsOrDisappears(); });

    const Terminal terminal(options.colour);
    QJsonArray matches;
    for (const SearchMatch &searchMatch : searchMatches) {
        if (!options.json) {
            print(trace, searchMatch, terminal);
            continue;
        }
        matches.append(
            QJsonObject{{"step", qint64{number(searchMatch.step)}},
                        {"pass", searchMatch.step == StepIndex::Input
                                     ? QJsonValue()
                                     : QString::fromStdString(trace[trace[searchMatch.step].start.pass])},
                        {"function", QString::fromStdString(partOf(trace, searchMatch))},
                        {"kind", searchMatch.kind()},
                        {"before", qint64{searchMatch.before}},
                        {"after", qint64{searchMatch.after}},
                        {"text", QString::fromStdString(searchMatch.line)}});
    }
    if (!options.json && searchMatches.empty())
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
