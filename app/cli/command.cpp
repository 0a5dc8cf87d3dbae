#include "command.h"

#include <CLI/CLI.hpp>

namespace irscope::cli {

void Command::defineWithoutInput(const char *name, std::function<int(Invocation &)> action,
                                 const char *summary, const char *examples) {
    run = std::move(action);
    parser_ = program_.add_subcommand(name, summary)->footer(std::string("Examples:\n") + examples);
    addFlag("--json", shared_.json, "Print the result as JSON");
}

void Command::define(const char *name, std::function<int(Invocation &)> action, const char *summary,
                     const char *examples) {
    defineWithoutInput(name, std::move(action), summary, examples);
    addText("FILE", shared_.file, "", inputHelp, Required);
    addRunOptions(*parser_, shared_);
    addChoice("--color", shared_.colour, {{"auto", std::nullopt}, {"always", true}, {"never", false}},
              "Whether text is coloured (default: auto)");
}

void Command::addFlag(const char *name, bool &value, const char *help) {
    parser_->add_flag(name, value, help);
}

void Command::addFrom(std::optional<std::uint32_t> &step) {
    parser_
        ->add_option_function<std::uint32_t>(
            "--from", [&step](std::uint32_t given) { step = given; },
            "Compare with the state after this step (default: the one before --step, or the input)")
        ->type_name("M");
}

void Command::addPath(const char *name, QString &value, const char *type, const char *help,
                      Presence presence) {
    add(name, [&value](const std::string &text) { value = QString::fromStdString(text); }, type, help,
        presence, {});
}

void Command::addList(const char *name, std::vector<std::string> &values, const char *type,
                      const char *help) {
    parser_
        ->add_option_function<std::string>(
            name, [&values](const std::string &text) { values.push_back(text); }, help)
        ->type_name(type)
        ->trigger_on_parse();
}

void Command::add(const char *name, const std::function<void(const std::string &)> &store, const char *type,
                  const char *help, Presence presence, const std::vector<std::string> &words) {
    CLI::Option *option = parser_->add_option_function<std::string>(name, store, help);
    option->type_name(type)->required(presence == Required);
    if (!words.empty())
        option->check(CLI::IsMember(words));
}

bool Command::isChosen() const {
    return parser_->parsed();
}

} // namespace irscope::cli
