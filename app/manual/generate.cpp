#include "manual/generate.h"

#include "manual/outline.h"

#include <CLI/CLI.hpp>

#include <iostream>
#include <map>

namespace irscope::manual {
namespace {

Option describe(const CLI::Option &source) {
    Option option{.help = source.get_description(),
                  .required = source.get_required(),
                  .repeats = source.get_expected_max() > 1};
    for (const std::string &name : source.get_snames())
        option.flags.push_back('-' + name);
    for (const std::string &name : source.get_lnames())
        option.flags.push_back("--" + name);
    if (option.flags.empty()) {
        option.value = source.get_name(true);
    } else if (source.get_items_expected_max() > 0) {
        // CLI11 gives the choices only as text, as in "WORD:{light,dark}".
        const std::string type = source.get_type_name();
        option.value = type.substr(0, type.find(':'));
        if (const std::size_t brace = type.find(":{"); brace != std::string::npos) {
            std::istringstream choices(type.substr(brace + 2, type.find('}', brace) - brace - 2));
            for (std::string choice; std::getline(choices, choice, ',');)
                option.choices.push_back(choice);
        }
    }
    return option;
}

CommandSpec describe(const CLI::App &app) {
    CommandSpec spec{app.get_name(), app.get_description(), app.get_footer()};
    // Options and commands without a group are hidden from --help too.
    for (const CLI::Option *option : app.get_options())
        if (!option->get_group().empty())
            spec.options.push_back(describe(*option));
    for (const CLI::App *command : app.get_subcommands([](const CLI::App *) { return true; }))
        if (!command->get_group().empty())
            spec.commands.push_back(describe(*command));
    return spec;
}

} // namespace

void addGenerateOption(CLI::App &program) {
    static const std::map<std::string, std::string (*)(const CommandSpec &)> writers = {
        {"man", manPage}, {"bash", bashCompletion}, {"zsh", zshCompletion}, {"fish", fishCompletion}};
    program
        .add_option_function<std::string>(
            "--generate",
            [&program](const std::string &what) {
                std::cout << writers.at(what)(describe(program));
                throw CLI::Success();
            },
            "Print the man page, or a shell's completion, and exit")
        ->check(CLI::IsMember({"man", "bash", "zsh", "fish"}))
        ->trigger_on_parse() // Before a newer CLI11 would complain that there is no command.
        ->type_name("WORD");
}

} // namespace irscope::manual
