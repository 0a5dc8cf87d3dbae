#include "workspace/options.h"

#include "base/file_names.h"
#include "document/files.h"
#include "document/opt_arguments.h"
#include "io/paths.h"
#include "pipeline/llvm_options.h"
#include "pipeline/mlir_pipeline.h"
#include "pipeline/stages.h"
#include "protocol/settings_table.h"
#include "toolchain/compiler_command.h"
#include "workspace/command_line.h"
#include "workspace/projects/command_input.h"
#include "workspace/projects/module_search.h"

#include <CLI/CLI.hpp>

#include <QFileInfo>

#include <iostream>
#include <ranges>

namespace irscope {
namespace {

bool takesValue(const CLI::App &app, const std::string &word) {
    const CLI::Option *option = word.starts_with('-') ? app.get_option_no_throw(word) : nullptr;
    return option ? option->get_items_expected_max() > 0
                  : std::ranges::any_of(app.get_subcommands({}),
                                        [&](const CLI::App *command) { return takesValue(*command, word); });
}

/// Returns true if `word` is an argument of opt. irscope's own options have two dashes, except -h and -o.
bool isOptArgument(const std::string &word) {
    const std::string_view name = optionName(word);
    if (word.starts_with("--"))
        return name == "mtriple" || name == "data-layout" || name == "aa-pipeline";
    // -o may have its path attached. LLVM's names are words joined by dashes, as in -opt-disable.
    const bool isOutput =
        name.starts_with('o') && (name.find('-') == name.npos || name.find_first_of("./") != name.npos);
    return !name.empty() && name != "h" && name != "help" && !isOutput;
}

/// Rewrites opt's arguments, such as -passes=gvn or -mtriple=riscv64, as irscope's own.
std::vector<std::string> translateOptArguments(const CLI::App &app, std::span<const std::string> words) {
    std::vector<std::string> own;
    while (!words.empty()) {
        if (!isOptArgument(words.front())) {
            const std::size_t count = words.front() == "--"            ? words.size()
                                      : takesValue(app, words.front()) ? 2
                                                                       : 1;
            const std::span kept = words.first(std::min(count, words.size()));
            own.insert(own.end(), kept.begin(), kept.end());
            words = words.subspan(kept.size());
            continue;
        }
        using enum OptArgument::Kind;
        const auto [kind, value] = takeOptArgument(words);
        if (kind == VerifyEach)
            own.emplace_back("--verify-each");
        else if (kind != Output)
            own.push_back((kind == Passes   ? "--passes="
                           : kind == Plugin ? "--load-pass-plugin="
                                            : "--llvm-option=") +
                          value);
    }
    return own;
}

/// Moves a command after "--" out of `words`. Returns nothing if there is none.
std::vector<std::string> takeCommand(CLI::App &app, std::vector<std::string> &words) {
    auto dashes = words.begin();
    while (dashes != words.end() && *dashes != "--")
        dashes += takesValue(app, *dashes) && dashes + 1 != words.end() ? 2 : 1;
    if (dashes == words.end())
        return {};
    const std::vector<CLI::App *> chosen =
        app.get_subcommands([&](const CLI::App *command) { return command->get_name() == words.front(); });
    CLI::App &parser = chosen.empty() ? app : *chosen.front();
    CLI::Option *file = parser.get_option_no_throw("FILE");
    std::vector<std::string> command(dashes + 1, words.end());
    if (file && !isCommand(command))
        return {};
    if (file)
        parser.remove_option(file);
    words.erase(dashes, words.end());
    return command;
}

Result<PreparedInput> prepareAny(const RunOptions &options, const SearchProgress &progress) {
    if (options.file.empty() && !options.command.empty())
        return prepareCommand(options);
    const QString path = QString::fromStdString(options.file);
    if (options.opensRemarks && !QFileInfo(pathForQt(path)).isDir())
        return Failure{"--saved-remarks needs a folder, and " + options.file + " is none",
                       Failure::Kind::Usage};
    const Result<std::shared_ptr<const Project>> project =
        options.opensRemarks ? std::shared_ptr<const Project>() : readProject(path);
    if (!project)
        return project.failure();
    if (*project)
        return resultOf(prepareProject(*project, options, progress));
    Result<Input> file = readInput(path);
    return file ? prepareInput(std::move(*file), options) : file.failure();
}

} // namespace

void addRunOptions(CLI::App &app, RunOptions &options) {
    const auto run = [&](const char *name, auto &value, const char *type, const char *help) {
        return app.add_option(name, value, help)
            ->type_name(type)
            ->allow_extra_args(false)
            ->each([&options, name](const std::string &) { options.givenOptions.insert(name); })
            ->group("Run options");
    };
    app.add_option_function<std::string>(
           "--passes",
           [&](const std::string &text) {
               options.passes = text;
               options.givenOptions.insert("--passes");
           },
           "The pipeline, as `opt -passes` takes it (default: the compiler's own, or default<O2>; empty: "
           "none); for SPIR-V and shaders, spirv-opt's flags (default: -O, for HLSL after --legalize-hlsl); "
           "for MLIR, as --pass-pipeline takes it (default: canonicalize,cse)")
        ->type_name("TEXT")
        ->group("Run options");
    run("--disable", options.pendingOptions.disabled, "NAME", "Leave out every execution of this pass");
    run("--skip", options.skipped, "N", "Skip one step, numbered as in the run without skips");
    run("--edit", options.edits, "N=FILE",
        "Go on after step N with the function in FILE: what `show --function F --step N` prints, changed");
    run("--shader", options.shaders, "FILE", "Another stage of the pipeline that the shader FILE is in");
    forEachPlainSetting([&]<class Field>(const Setting<Field> &setting) {
        const auto &[name, valueName, help] = setting.option;
        if (!name)
            return;
        if constexpr (std::is_same_v<Field, bool>) {
            app.add_flag(name, setting.in(options.settings), help)->group("Run options");
        } else {
            CLI::Option *option = run(name, setting.in(options.settings), valueName, help);
            if (!setting.choices.empty())
                option->check(
                    CLI::IsMember(std::vector<std::string>(setting.choices.begin(), setting.choices.end())));
            if (std::is_integral_v<Field>)
                option->check(
                    CLI::Range(0, setting.maximum).description("0-" + std::to_string(setting.maximum)));
        }
        if (setting.is(&Settings::compilerFlags)) // Its help refers to the line above it.
            run("--compile-commands", options.compileCommands, "JSON",
                "Take the file's command from this database (default: the nearest that lists the file; none: "
                "no database)");
    });
    app.add_flag("--saved-remarks", options.opensRemarks,
                 "Open the .opt.yaml files in the folder FILE, even if it holds a compile_commands.json")
        ->group("Run options");
    app.add_flag("--trust", options.trust,
                 "Let a document or a project load its plugins, pass its flags and run its compiler")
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
           "--function",
           [&](const std::string &name) {
               options.function = options.pendingOptions.function = unescapeNonUtf8(name);
           },
           "The function: its name without @, or its demangled name, whole or unqualified")
        ->type_name("NAME");
}

std::optional<int> parseArguments(CLI::App &app, int argc, char **argv, RunOptions &options) {
    std::vector<std::string> arguments; // CLI11 takes them in reverse order.
    std::vector<std::string> words;
    for (int i = 1; i < argc; ++i)
        words.push_back(escapeNonUtf8(argv[i]).toStdString());
    options.command = takeCommand(app, words);
    words = translateOptArguments(app, words);
    for (std::string &argument : std::views::reverse(words)) {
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
        if (app.exit(error) != 0)
            return static_cast<int>(Failure::Kind::Usage);
        if (std::cout.flush())
            return 0;
        std::cerr << "irscope: cannot write to standard output\n";
        return static_cast<int>(Failure::Kind::InvalidInput);
    }
    return std::nullopt;
}

std::string wantedFunction(const RunOptions &options) {
    return options.function.value_or(options.pendingOptions.function);
}

Settings settingsFor(const Input &input, const RunOptions &options) {
    Settings settings = options.settings;
    std::string passes =
        input.capabilities() == machineIrCapabilities ? "" : defaultPasses(input.language(), settings.target);
    if (input.format == Input::Format::Hlsl)
        passes = hlslPasses;
    if (input.isSource() && levelOfPreset(passes))
        passes = "default<" + levelOfCommand(input, settings) + '>';
    if (input.isMlir() && !settings.command.empty())
        passes.clear();
    settings.pipeline = {.source = options.passes.value_or(passes), .language = input.language()};
    if (input.isMlir() && options.passes == "")
        settings.pipeline.source = printMlirPipeline({});
    if (settings.compiler.find('/') != std::string::npos)
        settings.compiler = absolutePath(QString::fromStdString(settings.compiler)).toStdString();
    if (!settings.spirvTools.empty())
        settings.spirvTools = absolutePath(QString::fromStdString(settings.spirvTools)).toStdString();
    settings.isolation.function = unescapeNonUtf8(settings.isolation.function);
    // Without a slash, the dynamic loader would search the system's folders and not the current one.
    for (std::string &plugin : settings.plugins)
        if (const QString path = QString::fromStdString(plugin); QFileInfo::exists(pathForQt(path)))
            plugin = absolutePath(path).toStdString();
    return settings;
}

std::optional<Failure> openFile(Document &document, const RunOptions &options,
                                std::vector<std::string> &warnings, SavedDocument *rest,
                                const SearchProgress &progress) {
    Result<PreparedInput> prepared = prepareAny(options, progress);
    if (!prepared)
        return prepared.failure();
    if (!prepared->requests.empty())
        return refusalOf(*prepared);
    std::ranges::move(prepared->warnings, std::back_inserter(warnings));
    document.limits = options.limits;
    openRun(document, takeRun(prepared->saved), std::move(prepared->pendingOptions));
    document.notebook().reset(prepared->saved.notes);
    if (rest)
        *rest = std::move(prepared->saved);
    return std::nullopt;
}

} // namespace irscope
