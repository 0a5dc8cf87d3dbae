/// `irscope-cli capture`: runs a build and notes its compilations, in a folder that then opens as a project.
#include "base/text.h"
#include "command.h"
#include "commands/capture/compilations.h"
#include "document/files.h"
#include "document/format/consent.h"
#include "io/paths.h"
#include "io/shell.h"
#include "output.h"
#include "workspace/projects/entry_settings.h"

#include <filesystem>
#include <unistd.h>

namespace irscope::cli {
namespace {

using Entries = std::vector<CompileEntry>;

std::optional<Failure> makeFolder(const QString &folder) {
    std::error_code error;
    std::filesystem::create_directories(nativePath(folder), error);
    if (!error && access(nativePath(folder).c_str(), W_OK) != 0)
        error = std::error_code(errno, std::generic_category());
    if (error)
        return Failure{folder.toStdString() + ": cannot write to this folder: " + error.message()};
    return std::nullopt;
}

Result<Entries> readEarlier(const QString &database) {
    return QFileInfo::exists(pathForQt(database)) ? readDatabase(database) : Entries();
}

/// Remembers consent for all that the entries ask for, since the user has just run these very commands.
void trustEntries(const Entries &entries, const QString &database) {
    std::set<std::vector<std::string>> seen; // Most commands differ only in their own files.
    for (const CompileEntry &entry : entries) {
        const std::filesystem::path file = entry.file;
        std::vector<std::string> common = entry.arguments;
        std::erase_if(common, [name = file.filename().string()](const std::string &word) {
            return !word.starts_with('-') && word.find(name) != std::string::npos;
        });
        common.insert(common.end(), {entry.directory, file.parent_path()});
        common.insert(common.end(), entry.environment.begin(), entry.environment.end());
        if (seen.insert(std::move(common)).second)
            for (const QString &key : settingsOfEntry(entry, database).consentKeys)
                rememberConsent(key);
    }
}

/// Adds the entries to the database, and returns how many it then has.
Result<qint64> store(const Entries &fresh, const QString &folder, const QString &database) {
    // The build may have removed the folder, or written a database of its own there.
    if (const std::optional<Failure> failure = makeFolder(folder))
        return *failure;
    Result<Entries> old = readEarlier(database);
    if (!old)
        return old.failure();
    const Entries all = merged(std::move(*old), fresh);
    if (const std::optional<Failure> failure = writeFile(database, databaseText(all)))
        return *failure;
    trustEntries(fresh, database);
    return static_cast<qint64>(all.size());
}

int capture(Invocation &invocation, const QString &folder) {
    const Options &options = invocation.options;
    if (options.command.empty())
        return invocation.fail({"capture needs the build's command after --, as in "
                                "`irscope-cli capture -o build.capture -- make`",
                                Failure::Kind::Usage});
    // A build can take hours, so what would fail after it is tried first.
    const QString database = QDir(folder).filePath(databaseFileName);
    if (const std::optional<Failure> failure = makeFolder(folder))
        return invocation.fail(*failure);
    if (const Result<Entries> old = readEarlier(database); !old)
        return invocation.fail(old.failure());

    Entries fresh;
    const Result<int> status =
        runObservedBuild(options.command, options.json, [&](const CompilerProcess &process) {
            std::ranges::move(entriesOf(process), std::back_inserter(fresh));
        });
    if (!status)
        return invocation.fail(status.failure());
    std::erase_if(fresh, std::not_fn(isWorthKeeping));
    fresh = merged({}, fresh);
    const Result<qint64> total = store(fresh, folder, database);
    if (!total)
        return invocation.fail(total.failure());

    const std::string name = shellJoin({folder.toStdString()});
    if (fresh.empty() && *status == 0)
        warn("the build compiled nothing. If it is up to date, make it compile again: run `make clean`, "
             "`ninja -t clean` or `cargo clean` first, or touch the files that you want to see");
    else if (!fresh.empty() && !options.json)
        std::cerr << printable("irscope: noted " + counted(fresh.size(), "compilation") + " in " + name +
                               ". Next: irscope " + name + " --function NAME")
                  << '\n';
    std::optional<Failure> failure;
    if (*status != 0)
        failure = Failure{"the build failed with exit status " + std::to_string(*status)};
    std::ignore = invocation.finish({{"output", folder},
                                     {"compilations", static_cast<qint64>(fresh.size())},
                                     {"entries", *total},
                                     {"status", *status}},
                                    failure);
    return *status;
}

} // namespace

void declareCapture(Command &command) {
    const auto folder = std::make_shared<QString>();
    command.defineWithoutInput(
        "capture", [folder](Invocation &invocation) { return capture(invocation, *folder); },
        "Run the build that follows --, and note each compilation in a folder that then opens as FILE",
        "  irscope-cli capture -o build.capture -- cargo build --release\n"
        "  irscope-cli capture -o build.capture -- make -j8\n"
        "  irscope-cli steps build.capture --function main");
    command.addPath("-o,--output", *folder, "FOLDER",
                    "Where the compilations are noted, with those of earlier captures", Command::Required);
}

} // namespace irscope::cli
