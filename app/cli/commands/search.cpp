/// `irscope-cli search`: lists the steps at which a text appears or disappears.
#include "analysis/history/search.h"

#include "command.h"
#include "output.h"

namespace irscope::cli {
namespace {

struct SearchOptions {
    std::string text;
    bool all = false;
};

std::string globalNameOf(const Trace &trace, const SearchMatch &match) {
    const std::string name = trace.nameAt(match.global, match.step);
    return name.empty() ? "[module]" : name;
}

void print(const Trace &trace, const SearchMatch &match, const Terminal &terminal) {
    constexpr std::size_t longestLine = 300;
    const bool grew = match.after > match.before;
    printStepColumns(trace, match.step, terminal);
    std::cout << printable(globalNameOf(trace, match)) << "  "
              << terminal(grew ? Style::Green : Style::Red, match.kind())
              << terminal(Style::Faint,
                          " (" + std::to_string(match.before) + " -> " + std::to_string(match.after) + ')')
              << "\n         " << (grew ? '+' : '-') << ' ' << printable(match.line.substr(0, longestLine))
              << (match.line.size() > longestLine ? "...\n" : "\n");
}

int search(Invocation &invocation, const SearchOptions &own) {
    const Options &options = invocation.options;
    if (flattened(own.text).empty())
        return invocation.fail({"the text to search for is empty", Failure::Kind::Usage});
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Trace &trace = invocation.trace();
    std::vector<SearchMatch> found = searchSteps(trace, {own.text, invocation.function(), invocation.step()});
    if (!own.all)
        std::erase_if(found, [](const SearchMatch &match) { return !match.appearsOrDisappears(); });

    const Terminal terminal = invocation.terminal();
    QJsonArray matches;
    for (const SearchMatch &match : found) {
        if (!options.json) {
            print(trace, match, terminal);
            continue;
        }
        matches.append(QJsonObject{{"step", qint64{number(match.step)}},
                                   {"pass", passOrNull(trace, match.step)},
                                   {"function", text(globalNameOf(trace, match))},
                                   {"kind", match.kind()},
                                   {"before", qint64{match.before}},
                                   {"after", qint64{match.after}},
                                   {"text", text(match.line)}});
    }
    if (!options.json && found.empty())
        std::cout << terminal(Style::Faint, "No line holds that text at any step.") << '\n';
    return invocation.finish({{"matches", matches}});
}

} // namespace

void declareSearch(Command &command) {
    SearchOptions &own = command.define(
        "search", search, "List the steps at which a text appears in a function or disappears from it",
        "  irscope-cli search a.c '<4 x i32>'\n"
        "  irscope-cli search a.c alloca --function main --all");
    command.addText("TEXT", own.text, "", "What to look for within a line, in either case",
                    Command::Required);
    command.addFlag("--all", own.all, "List every step that changes the number of lines with the text");
}

} // namespace irscope::cli
