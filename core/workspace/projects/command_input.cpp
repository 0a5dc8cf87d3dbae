#include "workspace/projects/command_input.h"

#include "base/text.h"
#include "document/files.h"
#include "io/paths.h"
#include "io/shell.h"
#include "toolchain/commands/command_files.h"
#include "toolchain/commands/response_files.h"
#include "toolchain/compiler_command.h"
#include "toolchain/mlir_command.h"
#include "workspace/command_line.h"
#include "workspace/projects/entry_settings.h"

#include <filesystem>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

std::string fileNameOf(const std::string &path) {
    return std::filesystem::path(path).filename();
}

/// Returns true if there is exactly one source, and irscope can open it as a file.
bool hasOneSourceFile(const CommandFiles &files) {
    return files.sources.size() == 1 && files.sources.front().format != Input::Format::Command;
}

/// Returns the command's only source file, or else an input that stands for the whole command.
Result<Input> inputOfCommand(const Settings &settings) {
    const std::optional<std::string> mlir = mlirInputOf(settings.command);
    const CommandFiles files =
        mlir ? CommandFiles{{{*mlir, Input::Format::Mlir}}} : filesOfCommand(settings.command);
    if (hasOneSourceFile(files)) {
        const auto &[name, format] = files.sources.front();
        Result<Input> file =
            readInput(QString::fromStdString(name == "-" ? name : pathIn(settings.directory, name)));
        if (!file)
            return file;
        if (file->isLog() && mlir)
            return Failure{name + " is a log, not a module. Open it without a command"};
        if (!file->isLog())
            return Input{name == "-" ? file->name : name, file->path, format, std::move(file->bytes)};
    }
    constexpr std::size_t longestList = 3;
    Words names;
    for (const CommandFiles::Source &source : files.sources)
        names.push_back(fileNameOf(source.name));
    const std::string name =
        names.empty()                 ? fileNameOf(files.output.empty() ? "a.out" : files.output) + " (link)"
        : names.size() <= longestList ? join(names, ", ")
                                      : names.front() + " and " + std::to_string(names.size() - 1) + " more";
    return Input{.name = name, .format = Input::Format::Command};
}

/// Makes the run of a compiler's command include code generation, unless --target is given.
void defaultToOwnTarget(RunOptions &options) {
    // Comparing two files runs no passes.
    const bool onlyCompiles = options.passes == "" && !options.givenOptions.contains("--passes");
    if (!options.settings.target.isSet() && !options.givenOptions.contains("--target") && !onlyCompiles)
        options.settings.target = {Target::native};
}

Result<PreparedInput> prepareWithEntry(Input input, EntrySettings entry, const QString &database,
                                       RunOptions options) {
    options.settings = std::move(entry.withoutRequests);
    const Settings declined = settingsFor(input, options);
    options.settings = std::move(entry.settings);
    Result<PreparedInput> prepared = prepareAsGiven(std::move(input), options);
    if (!prepared)
        return prepared;
    std::ranges::move(entry.warnings, std::back_inserter(prepared->warnings));
    prepared->requests = std::move(entry.requests);
    prepared->consentKeys = std::move(entry.consentKeys);
    prepared->database = {database.toStdString(), declined};
    if (options.trust)
        grant(*prepared);
    return prepared;
}

} // namespace

Result<PreparedInput> prepareCommand(const RunOptions &given) {
    const std::span words = withoutLaunchers(given.command);
    if (isBuildTool(words.front()))
        return Failure{fileNameOf(words.front()) +
                           " is a build tool, not a compiler. Note what it compiles, then open that:\n"
                           "  irscope-cli capture -o build.capture -- " +
                           shellJoin(given.command) + "\n  irscope build.capture",
                       Failure::Kind::Usage};
    RunOptions options = given;
    Settings &settings = options.settings;
    settings.directory = absolutePath(".").toStdString();
    settings.command = expandResponseFiles({words.begin(), words.end()}, settings.directory);
    if (settings.compiler.empty() && findProgram(words.front(), settings.directory).empty())
        return Failure{words.front() +
                       ": there is no such compiler. What follows -- is a compiler's command, "
                       "such as clang-22 -O2 -c a.c"};
    if (!mlirInputOf(settings.command))
        defaultToOwnTarget(options);
    Result<Input> input = inputOfCommand(settings);
    Result<PreparedInput> prepared = input ? prepareAsGiven(std::move(*input), options) : input.failure();
    if (!prepared)
        return prepared;
    prepared->path.clear(); // Opening that file again would not repeat the command.
    if (!options.compileCommands.empty() && options.compileCommands != "none")
        prepared->warnings.emplace_back(
            "--compile-commands changes nothing for a command, which has its own flags");
    return prepared;
}

Result<PreparedInput> prepareEntry(std::shared_ptr<const Project> project, const ModulePlace &place,
                                   const RunOptions &given) {
    RunOptions options = given;
    options.settings.module = place.unit;
    defaultToOwnTarget(options);
    EntrySettings entry = settingsOfEntry(project->entries[place.entry], project->database, options.settings);
    // If the source cannot be read, the compiler says so, and the window still lists the other modules.
    Result<Input> read = inputOfCommand(entry.settings);
    Input input = read ? std::move(*read)
                       : Input{.name = project->names[place.entry], .format = Input::Format::Command};
    Result<PreparedInput> prepared =
        prepareWithEntry(std::move(input), std::move(entry), project->database, options);
    if (prepared) {
        prepared->path = absolutePath(QString::fromStdString(given.file)).toStdString();
        prepared->openProject = {std::move(project), place.entry, given};
        prepared->openProject.options.file = prepared->path;
    }
    return prepared;
}

Result<PreparedInput> prepareSource(Input file, const RunOptions &options) {
    const QString named = QString::fromStdString(options.compileCommands);
    QStringList databases;
    if (!file.path.empty() && named != "none")
        databases = named.isEmpty()               ? findCompileCommands(QString::fromStdString(file.path))
                    : databaseAt(named).isEmpty() ? QStringList(named)
                                                  : QStringList(databaseAt(named));
    const auto listsFile = [&, name = fileNameOf(file.path)](const CompileEntry &entry) {
        return entry.file.ends_with(name) && isSameFile(entry.file, file.path);
    };
    Words warnings;
    const auto withWarnings = [&](Result<PreparedInput> prepared) {
        if (prepared)
            prepared->warnings.insert(prepared->warnings.begin(), warnings.begin(), warnings.end());
        return prepared;
    };
    for (const QString &database : std::as_const(databases)) {
        const Result<std::vector<CompileEntry>> entries = readDatabase(database);
        if (!entries && !named.isEmpty())
            return entries.failure();
        if (!entries) {
            warnings.push_back(entries.failure().message);
            continue;
        }
        const auto found = std::ranges::find_if(*entries, listsFile);
        if (found == entries->end())
            continue;
        EntrySettings entry = settingsOfEntry(*found, database, options.settings);
        const CommandFiles files = filesOfCommand(entry.settings.command);
        if (hasOneSourceFile(files)) {
            file.name = files.sources.front().name;
            file.format = files.sources.front().format;
        }
        return withWarnings(prepareWithEntry(std::move(file), std::move(entry), database, options));
    }
    if (!named.isEmpty() && !databases.isEmpty())
        warnings.push_back(options.compileCommands + " has no flags for " + file.name);
    return withWarnings(prepareAsGiven(std::move(file), options));
}

} // namespace irscope
