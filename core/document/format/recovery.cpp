#include "document/format/recovery.h"

#include "document/files.h"

#include <QDir>
#include <QUuid>

namespace irscope {

Recovery::Recovery(const QString &folder) : Recovery(folder, QUuid::createUuid().toString(QUuid::Id128)) {}

Recovery::Recovery(const QString &folder, const QString &name)
    : stem_(QDir(folder).filePath(name)), lock_(stem_ + ".lock") {
    lock_.setStaleLockTime(0); // Only the death of its holder frees it.
    writer_.setMaxThreadCount(1);
}

std::vector<std::shared_ptr<Recovery>> Recovery::orphansIn(const QString &folder) {
    std::vector<std::shared_ptr<Recovery>> orphans;
    for (const QFileInfo &file : QDir(folder).entryInfoList({"*.irscope"}, QDir::Files, QDir::Time))
        if (std::shared_ptr<Recovery> found(new Recovery(folder, file.completeBaseName()));
            found->lock_.tryLock())
            orphans.push_back(std::move(found));
    return orphans;
}

QFuture<std::optional<Failure>> Recovery::write(SavedDocument saved, const RecoveryOrigin &origin) {
    auto write = [this, saved = std::move(saved), origin]() mutable {
        const QString folder = QFileInfo(stem_).path();
        if (QDir().mkpath(folder))
            QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        if (!lock_.isLocked())
            lock_.tryLock();
        const bool isConfined = saved.input.confined || (saved.baseline && saved.baseline->input.confined);
        const QString note =
            QStringList{origin.file,
                        origin.input,
                        isConfined ? "" : "trusted",
                        origin.savedTextHash ? QString::number(*origin.savedTextHash) : QString(),
                        origin.source,
                        origin.hasOnlyText ? "text" : ""}
                .join(QChar(0));
        const std::optional<Failure> failure = writeFile(stem_ + ".origin", note.toStdString());
        return failure ? failure : writeSaved(path(), std::move(saved));
    };
    return inBackground(std::move(write), &writer_);
}

void Recovery::remove() {
    const auto remove = [this] {
        QFile::remove(path());
        QFile::remove(stem_ + ".origin");
    };
    inBackground(remove, &writer_);
}

RecoveryOrigin Recovery::origin() const {
    QFile file(stem_ + ".origin");
    const QByteArrayList parts = (file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).split('\0');
    return {QString::fromUtf8(parts.value(0)),
            QString::fromUtf8(parts.value(1)),
            parts.value(2) == "trusted",
            parts.value(3).isEmpty() ? std::nullopt : std::optional<std::uint64_t>(parts[3].toULongLong()),
            QString::fromUtf8(parts.value(4)),
            parts.value(5) == "text"};
}

} // namespace irscope
