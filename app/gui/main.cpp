/// The entry point of the irscope GUI: parses the command line and opens the main window.
#include "document/files.h"
#include "io/qt_messages.h"
#include "manual/generate.h"
#include "views/shell/main_window.h"
#include "views/shell/recovery.h"
#include "views/tools/compare/baseline_controller.h"
#include "workspace/baseline_setup.h"
#include "workspace/input_protection.h"

#include <CLI/CLI.hpp>

#include <QApplication>
#include <QBuffer>

#include <iostream>

namespace {

using namespace irscope;

/// Prints the message on standard error, and returns the exit status.
int printFailure(const Failure &failure) {
    std::cerr << "irscope: " << failure.message << '\n';
    return static_cast<int>(failure.kind);
}

/// Saves a screenshot once the window is idle, and quits with the run's exit status.
void saveWhenSettled(MainWindow &window, const QString &path) {
    auto *poll = new QTimer(&window);
    QObject::connect(poll, &QTimer::timeout, &window, [&window, path, quiet = 0]() mutable {
        // Wait for two idle polls in a row, since the end of a run starts work in the views.
        quiet = window.isBusy() ? 0 : quiet + 1;
        if (quiet < 2)
            return;
        std::optional<Failure> failure = window.lastError();
        QBuffer png;
        if (!window.grab().save(&png, "PNG"))
            failure = {path.toStdString() + ": cannot make a picture of the window"};
        else if (std::optional<Failure> unwritten = writeFile(path, png.data().toStdString()))
            failure = std::move(unwritten);
        QApplication::exit(failure ? printFailure(*failure) : 0);
    });
    poll->start(40);
}

} // namespace

int main(int argc, char **argv) {
    RunOptions options;
    std::string second;
    std::string againstCompiler;
    std::string view = "text";
    std::string theme;
    std::string screenshot;
    bool presents = false;
    std::pair<int, int> size;
    CLI::App parser("irscope shows what compiler passes do to LLVM IR, SPIR-V and MLIR.", "irscope");
    parser.set_version_flag("--version", "irscope " IRSCOPE_VERSION);
    parser.footer("Examples:\n"
                  "  irscope a.c\n"
                  "  irscope -- clang-22 -O3 -march=haswell -c a.c\n"
                  "  irscope build/compile_commands.json --function main");
    manual::addGenerateOption(parser);
    parser.add_option("FILE", options.file, inputHelp)->type_name("");
    parser.add_option("SECOND", second, secondInputHelp)->type_name("");
    addRunOptions(parser, options);
    parser.add_option("--against-compiler", againstCompiler, againstCompilerHelp)
        ->type_name("PROGRAM")
        ->excludes("SECOND");
    parser
        .add_option("--view", view, "The tab to show. Default: result for source, else text, which is Diff")
        ->check(CLI::IsMember(std::vector<std::string>(viewNames.begin(), viewNames.end())))
        ->type_name("WORD");
    parser.add_option("--theme", theme, "Default: as last time, or as the desktop")
        ->check(CLI::IsMember(std::vector<std::string>(Theme::names.begin(), Theme::names.end())))
        ->type_name("WORD");
    parser.add_flag("--present", presents, "Start in presentation mode: large type and no side panes");
    parser.add_option("--size", size, "The window's size, such as 1280x720")
        ->delimiter('x')
        ->check(CLI::Range(200, 8000).description(""))
        ->type_name("WxH");
    parser.add_option("--screenshot", screenshot, "Wait for the run, save the window as a PNG, and exit")
        ->type_name("OUT");
    if (const std::optional<int> status = parseArguments(parser, argc, argv, options))
        return *status;
    if (parser.count("--view") > 0)
        options.givenOptions.insert("--view");
    const Result<TwoFileOptions> twoFiles = optionsForTwoFiles(options, second);
    if (!twoFiles)
        return printFailure(twoFiles.failure());

    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        if (screenshot.empty())
            return printFailure({"there is no display. Use irscope-cli, or --screenshot OUT.png."});
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    dropHeadlessWarnings();
    int qtArguments = 1;
    const QApplication application(qtArguments, argv);
    QApplication::setWindowIcon(QIcon(":/irscope.svg"));
    QApplication::setDesktopFileName("irscope");
    QApplication::setOrganizationName("irscope");
    QApplication::setApplicationName("irscope");
    QApplication::setApplicationVersion(IRSCOPE_VERSION);

    MainWindow window;
    if (screenshot.empty()) {
        window.rememberLayout();
    } else {
        protectInputs(options, window);
        saveWhenSettled(window, QString::fromStdString(screenshot));
    }
    if (!theme.empty())
        window.appearance.setTheme(Theme::named(theme));
    if (size.first > 0) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(size.first, size.second);
    }
    window.appearance.setPresenting(presents);
    window.showView(QString::fromStdString(view));
    window.show();
    if (screenshot.empty())
        enableRecovery(window);
    // Two files are compared as they are, without added locations, until another input is opened.
    window.document.tracksLocations = second.empty();
    if (!second.empty())
        window.open(twoFiles->run, [&] {
            window.showView(QString::fromStdString(view));
            window.baselines().compareWith(twoFiles->baseline);
            QObject::connect(&window.document, &Document::opened, &window,
                             [&] { window.document.tracksLocations = true; });
        });
    else if (!options.file.empty() || !options.command.empty())
        window.open(options, [&] {
            if (!againstCompiler.empty())
                window.baselines().compareWithCompiler(againstCompiler, options.function);
        });
    else if (screenshot.empty())
        window.openAtStart();
    return QApplication::exec();
}
