#include "workspace/input_protection.h"

#include "document/protected_files.h"
#include "toolchain/commands/compile_commands.h"
#include "workspace/options.h"

#include <QDir>

namespace irscope {
namespace {

/// These files are protected until the parent is destroyed.
struct OwnedFiles : QObject, ProtectedFiles {
    using QObject::QObject;
};

/// Returns the paths of the compilation database, the --edit files, and the command's response files.
QStringList filesBesideInput(const RunOptions &options) {
    QStringList paths = {QString::fromStdString(options.compileCommands)};
    for (const std::string &folder : {options.file, options.compileCommands})
        if (!folder.empty())
            paths << QString::fromStdString(folder + '/' + databaseFileName);
    for (const std::string &edit : options.edits)
        paths << QString::fromStdString(edit.substr(edit.find('=') + 1));
    // The settings' command holds only the contents of these files.
    bool isConfig = false;
    for (const std::string &word : options.command) {
        if (std::exchange(isConfig, word == "--config"))
            paths << QString::fromStdString(word);
        else if (word.starts_with('@') || word.starts_with("--config="))
            paths << QString::fromStdString(word.substr(word.find_first_of("@=") + 1));
    }
    return paths;
}

QStringList filesReadBy(const Document &document) {
    const Settings &settings = document.settings();
    QStringList paths = {QString::fromStdString(document.input().path)};
    if (document.input().isSource() && !document.input().path.empty())
        paths << findCompileCommands(paths.front());
    for (const Input &shader : settings.shaders)
        paths << QString::fromStdString(shader.path);
    for (const auto *files : {&settings.plugins, &document.dependencies()})
        for (const std::string &file : *files)
            paths << QString::fromStdString(file);
    // Flags may name files, as in "-include a.h", "@flags" and "-fprofile-use=a.profdata". A command's other
    // words may be its outputs, which an export may replace.
    const QDir directory(QString::fromStdString(settings.directory));
    for (const auto *words : {&settings.compilerFlags, &settings.llvmOptions, &settings.command})
        for (const std::string &word : *words)
            if (!word.starts_with("-D") &&
                (words != &settings.command || word.starts_with('@') || word.starts_with("-f")))
                paths << directory.filePath(
                    QString::fromStdString(word.substr(word.find_first_of("=@") + 1)));
    return paths;
}

} // namespace

void protectInputs(Document &document) {
    const auto update = [&document, files = new OwnedFiles(&document)] { files->set(filesReadBy(document)); };
    for (const auto signal : {&Document::settingsChanged, &Document::dependenciesChanged})
        QObject::connect(&document, signal, update);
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
