#include "workspace/projects/entry_settings.h"

#include "base/file_names.h"
#include "document/format/consent.h"
#include "io/paths.h"
#include "toolchain/commands/command_files.h"
#include "toolchain/commands/command_risks.h"
#include "toolchain/commands/compiler_flags.h"
#include "toolchain/commands/response_files.h"
#include "toolchain/compiler_command.h"
#include "workspace/projects/project.h"

#include <QCryptographicHash>

#include <filesystem>

namespace irscope {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string realPath(const std::string &path) {
    std::error_code missing;
    return escapeNonUtf8(fs::weakly_canonical(unescapeNonUtf8(path), missing).native()).toStdString();
}

/// Returns the folders in which a compiler counts as part of the project.
Words projectFolders(const std::string &databaseFolder, const std::string &source) {
    const fs::path folder = databaseFolder;
    const std::string common = commonFolder(databaseFolder, source);
    // A build folder outside the sources may share only a folder such as /tmp with them.
    const bool isShared = std::ranges::count(common, '/') < 2;
    return {databaseFolder, fs::path(source).parent_path(), isShared ? "" : common,
            folder.filename() == "build" ? folder.parent_path() : ""};
}

/// Chooses the compiler that stands in for the command's, if that is gcc or is not installed.
void chooseCompiler(Settings &settings, Words &warnings) {
    std::string &program = settings.command.front();
    const std::string found = findProgram(program, settings.directory);
    const CompilerKind kind = compilerKindOf(program);
    if (kind == CompilerKind::Gcc || (kind == CompilerKind::Other && !found.empty() &&
                                      compilerKindOf(realPath(found)) == CompilerKind::Gcc)) {
        settings.compiler = "clang-22";
    } else if (found.empty()) {
        settings.compiler = kind == CompilerKind::Rustc ? "rustc"
                            : kind == CompilerKind::Lld ? "ld.lld-22"
                                                        : "clang-22";
        warnings.push_back(program + " is not installed, so " + settings.compiler + " runs in its place");
    } else if (program.find('/') != std::string::npos && found != pathIn(settings.directory, program)) {
        program = found; // It was a link to ccache.
    }
}

/// Leaves out the files that only the build makes, so that a project can be opened before it is built.
void dropUnbuiltFiles(Settings &settings, Words &warnings) {
    const auto exists = [&](const std::string &name) {
        std::error_code missing;
        return fs::exists(unescapeNonUtf8(pathIn(settings.directory, name)), missing);
    };
    const Words given = std::exchange(settings.command, {settings.command.front()});
    for (const CompilerFlag &flag :
         classifyFlags(std::span(given).subspan(1), compilerKindOf(given.front()))) {
        const std::string &word = flag.words.front();
        // CMake also includes the header itself, which gives the same code.
        if (flag.option == "-include-pch" && word == "-Xclang" &&
            (!settings.compiler.empty() || !exists(flag.path)))
            continue;
        if (word.starts_with('@') && !exists(word.substr(1)))
            warnings.push_back("left out the response file " + word.substr(1) +
                               ", which does not exist. Building the project may make it");
        else
            settings.command.insert(settings.command.end(), flag.words.begin(), flag.words.end());
    }
}

} // namespace

EntrySettings settingsOfEntry(const CompileEntry &entry, const QString &database, Settings settings) {
    EntrySettings result;
    Words words = entry.words();
    if (words.empty())
        words = {entry.line};
    const std::span own = withoutLaunchers(words);
    settings.command = compilingOnly(expandResponseFiles({own.begin(), own.end()}, entry.directory),
                                     entry.directory, entry.file);
    settings.directory = entry.directory;
    settings.environment = entry.environment;
    if (settings.compiler.empty())
        chooseCompiler(settings, result.warnings);
    dropUnbuiltFiles(settings, result.warnings);
    for (std::string &warning : result.warnings)
        warning.insert(0, database.toStdString() + ": ");

    Words command = settings.command;
    if (const CompilerKind kind = compilerKindOf(settings.compiler); !settings.compiler.empty())
        command.front() = kind == CompilerKind::Rustc ? "rustc"
                          : kind == CompilerKind::Lld ? "ld.lld"
                                                      : "clang";
    const std::string folder = fs::path(realPath(absolutePath(database).toStdString())).parent_path();
    Words risks;
    for (const std::string &projectFolder : projectFolders(folder, entry.file)) {
        const Words found = commandRisks(command, entry.directory, projectFolder);
        risks.insert(risks.end(), found.begin(), found.end());
        if (!found.empty())
            command = withoutRisks(command, entry.directory, projectFolder);
    }
    std::ranges::move(environmentRisks(entry.environment), std::back_inserter(risks));
    for (const std::string &risk : risks) {
        const std::string text = std::string(folder).append(1, '\0').append(risk);
        const QString key = QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex();
        if (!hasConsent(key) && !result.consentKeys.contains(key)) {
            result.requests.push_back(risk);
            result.consentKeys << key;
        }
    }
    if (!settings.compiler.empty())
        command.front() = settings.command.front();
    result.withoutRequests = settings;
    result.withoutRequests.command = std::move(command);
    std::erase_if(result.withoutRequests.environment, std::not_fn(isHarmlessVariable));
    result.settings = std::move(settings);
    return result;
}

} // namespace irscope
