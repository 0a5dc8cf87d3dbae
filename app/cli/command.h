/// Declares a subcommand and its typed options. It hides CLI11, whose header is slow to compile.
#pragma once

#include "invocation.h"

#include <map>
#include <ranges>

namespace irscope::cli {

/// Call `define` first. Each `add` function then binds an option to a variable. Its `name` is like "--test",
/// "-o,--output", or "SECOND" for a positional argument, and `type` names the value in the help.
class Command {
public:
    enum Presence : std::uint8_t { Optional, Required };

    Command(CLI::App &program, Options &shared) : program_(program), shared_(shared) {}

    /// Adds the command to the program, with FILE and the options that all commands share.
    void define(const char *name, std::function<int(Invocation &)> action, const char *summary,
                const char *examples);
    /// Adds a command that takes no FILE and no run options. What follows "--" is always a command.
    void defineWithoutInput(const char *name, std::function<int(Invocation &)> action, const char *summary,
                            const char *examples);
    /// Like `define`, for a command with options of its own. Returns the value that `action` will receive.
    template <class Own>
    Own &define(const char *name, int (*action)(Invocation &, const Own &), const char *summary,
                const char *examples) {
        const auto own = std::make_shared<Own>();
        define(name, [=](Invocation &invocation) { return action(invocation, *own); }, summary, examples);
        return *own;
    }

    void addFlag(const char *name, bool &value, const char *help);
    void addFrom(std::optional<std::uint32_t> &step); ///< Adds --from.
    void addPath(const char *name, QString &value, const char *type, const char *help,
                 Presence presence = Optional);
    /// Binds an option that takes one word, and may be repeated.
    void addList(const char *name, std::vector<std::string> &values, const char *type, const char *help);
    /// `value` is a string, or an optional one. If there are `words`, no other text is allowed.
    void addText(const char *name, auto &value, const char *type, const char *help,
                 Presence presence = Optional, const std::vector<std::string> &words = {}) {
        add(name, [&value](const std::string &text) { value = text; }, type, help, presence, words);
    }
    /// Binds an option that takes one of the words in `choices`, and stores the value paired with it.
    template <class T>
    void addChoice(const char *name, T &value, const std::vector<std::pair<std::string, T>> &choices,
                   const char *help) {
        const auto words = std::views::keys(choices);
        const auto store = [&value, values = std::map<std::string, T>(choices.begin(), choices.end())](
                               const std::string &word) { value = values.at(word); };
        add(name, store, "WORD", help, Optional, {words.begin(), words.end()});
    }

    /// Returns true if the parsed command line names this command.
    [[nodiscard]] bool isChosen() const;

    std::function<int(Invocation &)> run; ///< Returns the exit status.
    /// Returns true if the command, with the parsed options, draws text and so needs a QGuiApplication.
    std::function<bool()> needsFonts = [] { return false; };

private:
    void add(const char *name, const std::function<void(const std::string &)> &store, const char *type,
             const char *help, Presence presence, const std::vector<std::string> &words);

    CLI::App &program_;
    Options &shared_;
    CLI::App *parser_ = nullptr;
};

} // namespace irscope::cli
