#include "document/protected_files.h"

#include "document/compile_commands.h"
#include "document/options.h"
#include "document/paths.h"

#include <filesystem>
#include <map>
#include <mutex>

namespace irscope {
namespace {

struct Entry {
    QString path;
    bool isDocument = false;
};

// The list is global, so that no caller of writeFile can forget to pass it.
std::mutex mutex;
std::multimap<const ProtectedFiles *, Entry> entries;

/// These files are protected until the parent is destroyed.
struct OwnedFiles : QObject, ProtectedFiles {
    using QObject::QObject;
};

/// The compilation database and the files of --edit.
QStringList filesBesideInput(const RunOptions &options) {
    QStringList paths = {QString::fromStdString(options.compileCommands)};
    for (const std::string &edit : options.edits)
        paths << QString::fromStdString(edit.substr(edit.find('=') + 1));
    return paths;
}

} // namespace

ProtectedFiles::~ProtectedFiles() {
    const std::scoped_lock lock(mutex);
    entries.erase(this);
}

void ProtectedFiles::set(const QStringList &inputs, const QString &document) {
    const std::scoped_lock lock(mutex);
    entries.erase(this);
    for (const QString &path : inputs)
        entries.emplace(this, Entry{path});
    entries.emplace(this, Entry{document, true});
}

std::optional<QString> ProtectedFiles::find(const QString &path, bool savesDocument) {
    // Writing to a terminal or a pipe replaces nothing, even if the input came from it.
    const std::filesystem::path target = nativePath(path);
    if (std::error_code missing; !std::filesystem::is_regular_file(target, missing))
        return std::nullopt;
    const std::scoped_lock lock(mutex);
    for (const auto &[owner, entry] : entries)
        if (std::error_code missing; !(entry.isDocument && savesDocument) &&
                                     std::filesystem::equivalent(target, nativePath(entry.path), missing))
            return entry.path;
    return std::nullopt;
}

void protectInputs(Document &document) {
    QObject::connect(&document, &Document::settingsChanged, [&document, files = new OwnedFiles(&document)] {
        const Settings &settings = document.settings();
        QStringList paths = {QString::fromStdString(document.input().path)};
        if (document.input().isSource() && !document.input().path.empty())
            paths << findCompileCommands(paths.front());
        for (const std::string &plugin : settings.plugins)
            paths << QString::fromStdString(plugin);
        // Flags may name files, as in "-include a.h", "@flags" and "-fprofile-use=a.profdata".
        for (const auto *flags : {&settings.compilerFlags, &settings.llvmOptions})
            for (const std::string &flag : *flags)
                if (!flag.starts_with("-D"))
                    paths << QString::fromStdString(flag.substr(flag.find_first_of("=@") + 1));
        files->set(paths);
    });
}

void protectInputs(const RunOptions &options, QObject &owner) {
    (new OwnedFiles(&owner))
        ->set(filesBesideInput(options),
              options.file == "-" ? "/dev/stdin" : QString::fromStdString(options.file));
}

void protectWhileOpen(Document &document, const RunOptions &options, const QString &file) {
    auto *files = new OwnedFiles(&document);
    files->set(filesBesideInput(options) << file);
    QObject::connect(&document, &Document::opened, files, [files] { delete files; });
}

} // namespace irscope
