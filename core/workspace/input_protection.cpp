#include "workspace/input_protection.h"

#include "document/protected_files.h"
#include "toolchain/commands/compile_commands.h"
#include "workspace/options.h"

namespace irscope {
namespace {

/// These files are protected until the parent is destroyed.
struct OwnedFiles : QObject, ProtectedFiles {
    using QObject::QObject;
};

/// Returns the paths of the compilation database and the --edit files.
QStringList filesBesideInput(const RunOptions &options) {
    QStringList paths = {QString::fromStdString(options.compileCommands)};
    for (const std::string &edit : options.edits)
        paths << QString::fromStdString(edit.substr(edit.find('=') + 1));
    return paths;
}

} // namespace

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
