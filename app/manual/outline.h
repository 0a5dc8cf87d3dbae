/// A program's commands and options as plain values, and the man page and shell completions made from them.
#pragma once

#include "base/text.h"

namespace irscope::manual {

struct Option {
    std::vector<std::string> flags; ///< Such as "-o" and "--output". Empty for a positional argument.
    std::string value;              ///< The name of its value in the help. Empty if it takes none.
    std::vector<std::string> choices;
    std::string help;
    bool required = false;
    bool repeats = false;

    [[nodiscard]] bool takesPath() const {
        return flags.empty() || value == "FILE" || value == "OUT" || value == "FOLDER" || value == "LIB" ||
               value == "JSON";
    }
    bool operator==(const Option &) const = default;
};

/// A program, or one of its commands.
struct CommandSpec {
    std::string name;
    std::string summary;
    std::string footer;
    std::vector<Option> options;
    std::vector<CommandSpec> commands;

    /// Returns true if it takes FILE, or a compiler's command in its place.
    [[nodiscard]] bool takesInput() const { return std::ranges::count(options, "FILE", &Option::value) > 0; }
};

[[nodiscard]] std::string manPage(const CommandSpec &program);
[[nodiscard]] std::string bashCompletion(const CommandSpec &program);
[[nodiscard]] std::string zshCompletion(const CommandSpec &program);
[[nodiscard]] std::string fishCompletion(const CommandSpec &program);

} // namespace irscope::manual
