#include "document/format/consent.h"

#include "document/files.h"
#include "document/format/trust.h"
#include "document/format/version1.h"
#include "io/paths.h"
#include "toolchain/commands/compiler_flags.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace irscope {
namespace {

QDir consentFolder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/irscope/trusted"};
}

bool dependsOnCurrentFolder(const SavedRun &run) {
    SavedRun rest{.input = {.format = run.input.format}, .settings = run.settings};
    rest.settings.pipeline = {};
    const auto isAbsolute = [](const std::string &path) {
        return path.starts_with('/') || path == "~" || path.starts_with("~/");
    };
    std::erase_if(rest.settings.plugins, isAbsolute);
    // With a directory, the compiler does not run in the current folder.
    if (isAbsolute(rest.settings.directory) && run.input.language() == Language::Llvm) {
        rest.input.format = Input::Format::C;
        rest.settings.command = rest.settings.environment = rest.settings.compilerFlags = {};
        rest.settings.compiler.clear();
    } else if (isAbsolute(rest.settings.compiler)) {
        rest.settings.compiler.clear();
    }
    // Flags such as -include only read a file, as the source itself may.
    std::vector<std::string> &flags = rest.settings.compilerFlags;
    for (const CompilerFlag &flag : classifyFlags(std::exchange(flags, {}), run.input.language()))
        if (flag.kind != CompilerFlag::Kind::File)
            flags.insert(flags.end(), flag.words.begin(), flag.words.end());
    return !requiredPermissions(rest).empty();
}

} // namespace

QString consentKeyOf(const SavedRun &run) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    const auto add = [&](QByteArrayView part) {
        hash.addData(QByteArray::number(part.size()) + ':');
        hash.addData(part);
    };
    // The hash is of version 1's text, so that consent outlasts a change of the format.
    add(serialize({.input = {.format = run.input.format}, .settings = asInVersion1(run.input, run.settings)},
                  1));
    // A log is not in memory before it is saved. Its text matters, since debug information names files.
    if (QFile log(pathForQt(QString::fromStdString(run.input.stream)));
        !run.input.stream.empty() && log.size() <= maxSavedLogBytes && log.open(QIODevice::ReadOnly))
        add(log.readAll());
    else
        add(run.input.bytes);
    add(run.input.compiled);
    add(dependsOnCurrentFolder(run) ? absolutePath(".").toUtf8() : QByteArray());
    return hash.result().toHex();
}

bool hasConsent(const QString &key) {
    return consentFolder().exists(key);
}

void rememberConsent(const QString &key) {
    if (const QDir folder = consentFolder(); !folder.exists(key) && folder.mkpath("."))
        std::ignore = writeFile(folder.filePath(key), "");
}

} // namespace irscope
