#include "document/format/consent.h"

#include "document/files.h"
#include "document/format/trust.h"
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
    std::erase_if(rest.settings.plugins,
                  [](const std::string &path) { return path.starts_with('/') || path.starts_with("~/"); });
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
    add(serialize(SavedDocument{.input = {.format = run.input.format}, .settings = run.settings}));
    // A log is not in memory before it is saved. Its text matters, since debug information names files.
    if (QFile log(pathForQt(QString::fromStdString(run.input.stream)));
        !run.input.stream.empty() && log.size() <= maxSavedLogBytes && log.open(QIODevice::ReadOnly))
        add(log.readAll());
    else
        add(run.input.bytes);
    add(run.compiled ? QByteArrayView(*run.compiled) : QByteArrayView());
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
