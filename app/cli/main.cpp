/// The entry point of irscope-cli, which offers the window's analyses to scripts and terminals.
#include "invocation.h"
#include "io/qt_messages.h"
#include "manual/generate.h"

#include <CLI/CLI.hpp>

#include <QFileInfo>
#include <QGuiApplication>

#include <iostream>
#include <unistd.h>

namespace {

using namespace irscope;
using namespace irscope::cli;

using Action = int (*)(Invocation &);

void addParameter(CLI::App &app, const Command::Parameter &parameter, Options &options) {
    const auto keep = [&options, name = parameter.name](const std::string &value) {
        options.given[name] = value;
    };
    if (!parameter.type) {
        app.add_flag_callback(parameter.name, [keep] { keep({}); }, parameter.help);
        return;
    }
    CLI::Option *option = app.add_option_function<std::string>(parameter.name, keep, parameter.help);
    option->type_name(parameter.type)->required(parameter.required);
    if (!parameter.choices.empty())
        option->check(CLI::IsMember(parameter.choices));
}

void declareCommands(CLI::App &app, Options &options, Action &chosen) {
    const auto declare = [&](const char *name, Action command, const char *summary, const char *examples) {
        CLI::App *sub = app.add_subcommand(name, summary);
        sub->add_option("FILE", options.file, inputHelp)->required()->type_name("");
        addRunOptions(*sub, options);
        sub->add_flag("--json", options.json, "Print the result as JSON");
        sub->add_option("--color", options.colour, "Whether text is coloured (default: auto)")
            ->check(CLI::IsMember({"auto", "always", "never"}))
            ->type_name("WORD");
        sub->footer(std::string("Examples:\n") + examples);
        sub->callback([&chosen, command] { chosen = command; });
        return sub;
    };
    const auto addFrom = [&](CLI::App *sub) {
        sub->add_option_function<std::uint32_t>(
               "--from", [&](std::uint32_t step) { options.from = step; },
               "Compare with the state after this step (default: the one before --step, or the input)")
            ->type_name("M");
    };

    declare("steps", steps, "List the steps of a run",
            "  irscope-cli steps a.c --function main\n  irscope-cli steps a.ll --passes=sroa,gvn --json")
        ->add_flag("--all", options.allSteps,
                   "List the steps that changed nothing too, as --json always does");

    declare("show", show, "Print a function, or the module, after a step",
            "  irscope-cli show a.c --function main --step 40\n  irscope-cli show a.ll --disable gvn");

    CLI::App *differ = declare(
        "diff", diff, "Show what a step, several steps or the whole run did, or compare two files",
        "  irscope-cli diff a.c --step 40\n  irscope-cli diff a.c --from 10 --step 40 --function main\n"
        "  irscope-cli diff old.ll new.ll");
    differ
        ->add_option("SECOND", options.secondFile,
                     "Another file; both then run no passes unless --passes is given")
        ->type_name("");
    addFrom(differ);

    CLI::App *grapher = declare("graph", graph, "Write a graph as data or as a picture",
                                "  irscope-cli graph a.c --function main -o main.svg\n"
                                "  irscope-cli graph a.c --function main --step 40 --diff --format dot");
    grapher->add_option("--kind", options.kind, "Which graph (default: cfg)")
        ->check(CLI::IsMember({"cfg", "resources", "memory"}))
        ->type_name("WORD");
    grapher->add_option("--format", options.format, "Default: by the extension of OUT, else dot")
        ->check(CLI::IsMember({"json", "dot", "svg", "png"}))
        ->type_name("WORD");
    grapher->add_option("--layout", options.layout, "Who lays out control flow (default: layered)")
        ->check(CLI::IsMember({"layered", "graphviz"}))
        ->type_name("WORD");
    grapher->add_flag("--diff", options.diff, "Merge the graph with the one before, and mark what changed");
    grapher->add_option("-o,--output", options.output, "Write it here, not to standard output")
        ->type_name("OUT");
    addFrom(grapher);

    CLI::App *exporter = declare(
        "export", exportModule, "Write the module after a step as IR, assembly, an object or SPIR-V",
        "  irscope-cli export a.c -o a.o\n  irscope-cli export a.c --target aarch64-linux-gnu --step 40 "
        "-o a.s\n"
        "  irscope-cli export kernels.cl --target vulkan --kernel blur -o blur.spv --reflect blur.json");
    exporter->add_option("-o,--output", options.output, "A .ll, .bc, .s, .o, .spv or .spvasm file")
        ->required()
        ->type_name("OUT");
    exporter
        ->add_option(
            "--kernel", options.kernel,
            "For vulkan, the one kernel to export (default: each, to STEM.NAME.spv if there are several)")
        ->type_name("NAME");
    exporter
        ->add_option("--reflect", options.reflection,
                     "Describe the entry points and bindings in this JSON file")
        ->type_name("OUT");

    for (const auto describe : {blameCommand, searchCommand, compareCommand, bisectCommand, reportCommand,
                                remarksCommand, totalsCommand, saveCommand, htmlCommand}) {
        const Command command = describe();
        CLI::App *sub = declare(command.name, command.run, command.summary, command.examples);
        for (const Command::Parameter &parameter : command.parameters)
            addParameter(*sub, parameter, options);
    }
}

std::optional<Failure> chooseGraphFormat(Options &options) {
    const std::string suffix =
        QFileInfo(QString::fromStdString(options.output)).suffix().toLower().toStdString();
    if (options.format.empty() && (suffix == "json" || suffix == "svg" || suffix == "png"))
        options.format = suffix;
    if (options.format.empty())
        options.format = options.json ? "json" : "dot";
    options.json = options.format == "json" && options.output.empty();
    if (options.format == "png" && options.output.empty() && isatty(STDOUT_FILENO))
        return Failure{"a PNG cannot be shown in a terminal; give -o OUT", Failure::Kind::Usage};
    return std::nullopt;
}

} // namespace

int main(int argc, char **argv) {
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
    Action command = nullptr;
    declareCommands(app, options, command);
    if (const std::optional<int> status = parseArguments(app, argc, argv))
        return *status;
    if (const std::optional<Failure> failure = command == graph ? chooseGraphFormat(options) : std::nullopt)
        return printFailure(*failure);

    // Pictures need fonts, but never a display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    dropHeadlessWarnings();
    int qtArguments = 1;
    const bool draws = options.format == "svg" || options.format == "png" || command == htmlCommand().run;
    const std::unique_ptr<QCoreApplication> application =
        draws ? std::make_unique<QGuiApplication>(qtArguments, argv)
              : std::make_unique<QCoreApplication>(qtArguments, argv);
    std::ios::sync_with_stdio(false);
    Invocation invocation(std::move(options));
    const int status = command(invocation);
    // Freeing a large trace piece by piece takes longer than printing it.
    std::quick_exit(std::cout.flush() ? status : printFailure({"cannot write to standard output"}));
}
