/// The entry point of irscope-cli, which offers the window's analyses to scripts and terminals.
#include "command.h"
#include "io/qt_messages.h"
#include "manual/generate.h"

#include <CLI/CLI.hpp>

#include <QGuiApplication>

#include <iostream>

namespace irscope::cli {

/// Returns all commands, in the order of --help. Each function is defined in its file under commands/.
static std::vector<Command> declareCommands(CLI::App &program, Options &shared) {
    std::vector<Command> commands;
#define COMMAND(declare)                                                                                     \
    extern void declare(Command &);                                                                          \
    declare(commands.emplace_back(program, shared))
    COMMAND(declareSteps);
    COMMAND(declareShow);
    COMMAND(declareDiff);
    COMMAND(declareGraph);
    COMMAND(declareExport);
    COMMAND(declareBlame);
    COMMAND(declareSearch);
    COMMAND(declareCompare);
    COMMAND(declareBisect);
    COMMAND(declareReport);
    COMMAND(declareRemarks);
    COMMAND(declareTotals);
    COMMAND(declareSave);
    COMMAND(declareHtml);
#undef COMMAND
    return commands;
}

} // namespace irscope::cli

int main(int argc, char **argv) {
    using namespace irscope;
    using namespace irscope::cli;

    CLI::App app("irscope shows what compiler passes do to LLVM IR and SPIR-V.", "irscope-cli");
    app.set_version_flag("--version", "irscope " IRSCOPE_VERSION);
    manual::addGenerateOption(app);
    app.require_subcommand(1);
    app.footer("`irscope-cli COMMAND --help` gives a command's options.\n\n"
               "Exit status: 0 done; 1 the input, pipeline or export was refused; 2 wrong usage;\n"
               "3 a pass or back end crashed, hung or produced something invalid.");
    app.failure_message([](const CLI::App *root, const CLI::Error &error) {
        if (!root->get_subcommands().empty())
            return CLI::FailureMessage::simple(root, error);
        std::string names;
        for (const CLI::App *sub : root->get_subcommands({}))
            names += (names.empty() ? "" : ", ") + sub->get_name();
        return "Start with a subcommand, as in `irscope-cli steps a.c`: " + names +
               ".\nRun with --help for more information.\n";
    });
    Options options;
    const std::vector<Command> commands = declareCommands(app, options);
    if (const std::optional<int> status = parseArguments(app, argc, argv))
        return *status;
    const Command &command = *std::ranges::find_if(commands, &Command::isChosen);

    // Pictures need fonts, but never a display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    dropHeadlessWarnings();
    int qtArguments = 1;
    const std::unique_ptr<QCoreApplication> application =
        command.needsFonts() ? std::make_unique<QGuiApplication>(qtArguments, argv)
                             : std::make_unique<QCoreApplication>(qtArguments, argv);
    std::ios::sync_with_stdio(false);
    Invocation invocation(std::move(options));
    const int status = command.run(invocation);
    // Freeing a large trace piece by piece takes longer than printing it.
    std::quick_exit(std::cout.flush() ? status : printFailure({"cannot write to standard output"}));
}
