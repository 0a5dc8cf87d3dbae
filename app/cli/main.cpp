/// The entry point of irscope-cli, which offers the window's analyses to scripts and terminals.
#include "command.h"
#include "io/qt_messages.h"
#include "manual/generate.h"

#include <CLI/CLI.hpp>

#include <QGuiApplication>

#include <iostream>

namespace irscope::cli {

/// Each of these is defined in its file under commands/.
using Declaration = void(Command &);
Declaration declareSteps, declareShow, declareDiff, declareGraph, declareExport, declareBlame, declareSearch,
    declareCompare, declareBisect, declareReport, declareRemarks, declareTotals, declareSave, declareHtml,
    declareModules, declareCapture, declareExplain, declareInlining, declareCost, declareAblate, declareCheck,
    declareRecorder, declareDialects;

} // namespace irscope::cli

int main(int argc, char **argv) {
    using namespace irscope;
    using namespace irscope::cli;

    CLI::App app("irscope shows what compiler passes do to LLVM IR, SPIR-V and MLIR.", "irscope-cli");
    app.set_version_flag("--version", "irscope " IRSCOPE_VERSION);
    manual::addGenerateOption(app);
    app.require_subcommand(1);
    app.footer(
        "`irscope-cli COMMAND --help` gives a command's options. A compiler's command can take the place\n"
        "of FILE:\n"
        "  irscope-cli steps --function main -- clang-22 -O3 -c a.c\n\n"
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
    std::vector<Command> commands; // In the order of --help.
    for (Declaration *declare :
         {declareSteps,   declareShow,     declareDiff,    declareGraph,   declareExport,  declareBlame,
          declareSearch,  declareCompare,  declareCheck,   declareBisect,  declareReport,  declareRemarks,
          declareExplain, declareInlining, declareCost,    declareAblate,  declareTotals,  declareDialects,
          declareSave,    declareHtml,     declareModules, declareCapture, declareRecorder})
        declare(commands.emplace_back(app, options));
    if (const std::optional<int> status = parseArguments(app, argc, argv, options))
        return *status;
    const Command &command = *std::ranges::find_if(commands, &Command::isChosen);

    // Pictures need fonts, but never a display.
    if (command.needsFonts())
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
