#include "document/options.h"

#include "document/compile_commands.h"
#include "document/files.h"
#include "pipeline/stages.h"

#include <CLI/CLI.hpp>

#include <QFileInfo>
#include <QStringDecoder>

#include <charconv>

namespace irscope {
namespace {

Result<Wishes::Edit> readEdit(const std::string &option) {
    std::uint32_t step = 0;
    const char *end = option.data() + option.size();
    const auto [equals, error] = std::from_chars(option.data(), end, step);
    if (error != std::errc() || end - equals < 2 || *equals != '=')
        return Failure{"--edit takes a step and a file, as in --edit 12=main.ll, and not '" + option + "'",
                       Failure::Kind::Usage};
    Result<Input> file = readInput(QString::fromStdString(std::string(equals + 1, end)));
    if (!file)
        return file.failure();
    const QByteArray bytes = QByteArray::fromStdString(file->bytes);
    QStringDecoder decoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8));
    return Wishes::Edit{StepIndex{step}, file->name,
                        QString(decoder(bytes)).replace("\r\n", "\n").toStdString()};
}

} // namespace

void addRunOptions(CLI::App &app, RunOptions &options) {
    Settings &settings = options.settings;
    const auto run = [&](const char *name, auto &value, const char *type, const char *help) {
        return app.add_option(name, value, help)
            ->type_name(type)
            ->allow_extra_args(false)
            ->group("Run options");
    };
    app.add_option_function<std::string>(
           "--passes", [&](const std::string &text) { options.passes = text; },
           "The pipeline, as `opt -passes` takes it (default: default<O2>; empty: none); for SPIR-V and "
           "GLSL, spirv-opt's flags (default: -O)")
        ->type_name("TEXT")
        ->group("Run options");
    run("--disable", options.wishes.disabled, "NAME", "Leave out every execution of this pass");
    run("--skip", options.skipped, "N", "Skip one step, numbered as in the run without skips");
    run("--edit", options.edits, "N=FILE",
        "Go on after step N with the function in FILE: what `show --function F --step N` prints, changed");
    run("--isolate", settings.isolation.function, "FUNCTION",
        "Run just this function and what it needs; results may differ from the whole module's");
    run("--target", settings.target, "TARGET",
        "native, opencl, vulkan or a triple (default: the input's own); with vulkan, --passes defaults to "
        "none");
    run("--spirv-passes", settings.spirvPasses, "FLAGS",
        "spirv-opt's flags, to follow the back end of opencl or vulkan");
    run("--vulkan-version", settings.vulkanVersion, "VERSION", "The Vulkan to compile for (default: 1.3)")
        ->check(CLI::IsMember({"1.1", "1.2", "1.3"}));
    run("--cpu", settings.cpu, "NAME", "The processor to generate code for, or native");
    run("--features", settings.features, "LIST", "Its features, such as +avx2,-fma");
    run("--codegen-level", options.codegenLevel, "N", "How hard code generation tries (default: 2)")
        ->check(CLI::Range(0, 3).description("0-3"));
    run("--cflag", settings.compilerFlags, "FLAG",
        "A flag for the compiler of a source file, as in --cflag=-DNDEBUG");
    run("--compile-commands", options.compileCommands, "JSON",
        "Take such flags from this database (default: the nearest that lists the file; none: no database)");
    run("--llvm-option", settings.llvmOptions, "OPTION",
        "One of LLVM's own, as in --llvm-option=-inline-threshold=0");
    run("--load-pass-plugin", settings.plugins, "LIB", "Load a pass plugin, as opt does");
    app.add_flag("--strip-optnone", settings.stripOptnone, "Let passes work on functions marked optnone")
        ->group("Run options");
    app.add_flag("--verify-each", settings.verifyEach, "Stop at the first step that leaves invalid IR")
        ->group("Run options");
    run("--timeout", options.limits.seconds, "SECONDS",
        "Stop a run that takes longer (default: 600; 0: never)")
        ->check(CLI::NonNegativeNumber.description(""));
    run("--memory-limit", options.limits.megabytes, "MIB",
        "Stop a run that needs more (default: half the machine's)");
    run("--step-limit", options.limits.steps, "N", "Stop a run that has more steps (default: 10000000)");

    app.add_option_function<std::uint32_t>(
           "--step", [&](std::uint32_t step) { options.step = step; },
           "The step; 0 is the input (default: the last)")
        ->type_name("N");
    app.add_option_function<std::string>(
           "--function", [&](const std::string &name) { options.function = name; },
           "The function, named without @")
        ->type_name("NAME");
}

std::optional<int> parseArguments(CLI::App &app, int argc, char **argv) {
    std::vector<std::string> arguments; // CLI11 wants them last first.
    for (int i = argc - 1; i > 0; --i) {
        std::string argument = argv[i];
        // CLI11 would take the next argument for the value of "--passes=".
        if (argument.starts_with("--") && argument.find('=') == argument.size() - 1) {
            arguments.emplace_back();
            argument.pop_back();
        }
        arguments.push_back(std::move(argument));
    }
    app.get_formatter()->column_width(30);
    try {
        app.parse(arguments);
    } catch (const CLI::ParseError &error) {
        return app.exit(error) == 0 ? 0 : static_cast<int>(Failure::Kind::Usage);
    }
    return std::nullopt;
}

Settings settingsFor(const Input &input, const RunOptions &options) {
    Settings settings = options.settings;
    settings.pipeline = {.source = options.passes.value_or(defaultPasses(input.language(), settings.target)),
                         .language = input.language()};
    settings.codegenLevel = options.codegenLevel;
    // Without a slash the loader would search the system's libraries, and not here.
    for (std::string &plugin : settings.plugins)
        if (const QFileInfo file(QString::fromStdString(plugin)); file.exists())
            plugin = file.absoluteFilePath().toStdString();
    return settings;
}

std::optional<Failure> openFile(Document &document, const RunOptions &options,
                                std::vector<std::string> &warnings) {
    Result<Input> input = readInput(QString::fromStdString(options.file));
    if (!input)
        return input.failure();
    Settings settings = settingsFor(*input, options);

    const QString path = QString::fromStdString(input->path);
    const bool named = !options.compileCommands.empty();
    const bool wantsFlags = input->isSource() && input->language() == Language::Llvm && !path.isEmpty() &&
                            options.compileCommands != "none";
    const QString database = !wantsFlags ? QString()
                             : named     ? QString::fromStdString(options.compileCommands)
                                         : findCompileCommands(path);
    if (!database.isEmpty()) {
        const Result<std::vector<std::string>> flags = flagsFromDatabase(database, path);
        if (flags)
            settings.compilerFlags.insert(settings.compilerFlags.begin(), flags->begin(), flags->end());
        else if (named)
            return flags.failure();
        else
            warnings.push_back(flags.failure().message);
        if (flags && flags->empty() && named)
            warnings.push_back(options.compileCommands + " has no flags for " + input->name);
    }

    Wishes wishes = options.wishes;
    for (const std::uint32_t step : options.skipped)
        wishes.skipped.push_back(StepIndex{step});
    for (const std::string &option : options.edits) {
        Result<Wishes::Edit> edit = readEdit(option);
        if (!edit)
            return edit.failure();
        wishes.edits.push_back(std::move(*edit));
    }
    const std::string &isolated = settings.isolation.function;
    if ((!isolated.empty() || !wishes.edits.empty()) &&
        (input->isLog() || input->language() != Language::Llvm))
        return Failure{input->name + ": --edit and --isolate need LLVM IR, or source that compiles to it"};
    if (!isolated.empty())
        warnings.push_back("'" + isolated + "' is isolated, so results may differ from the whole module's");
    document.limits = options.limits;
    document.open(std::move(*input), std::move(settings), std::move(wishes));
    return std::nullopt;
}

} // namespace irscope
