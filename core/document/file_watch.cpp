#include "document/file_watch.h"

#include "io/paths.h"

#include <QFileInfo>
#include <QSet>

namespace irscope {
namespace {

constexpr int quietMilliseconds = 150;

std::pair<QDateTime, qint64> stampOf(const QFileInfo &file) {
    return {file.metadataChangeTime(), file.size()};
}

/// The folder in which the file, or the first missing folder on the way to it, would appear.
QString nearestFolder(const QString &path) {
    QFileInfo folder(QFileInfo(path).absolutePath());
    while (!QFileInfo::exists(pathForQt(folder.filePath())) && !folder.isRoot())
        folder = QFileInfo(folder.path());
    return pathForQt(folder.filePath());
}

} // namespace

FileWatch::FileWatch(std::function<void(const QString &)> changed) : changed_(std::move(changed)) {
    settling_.setSingleShot(true);
    settling_.setInterval(quietMilliseconds);
    QObject::connect(&settling_, &QTimer::timeout, [this] { look(); });
    QObject::connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
    QObject::connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settling_, [this] {
        if (!settling_.isActive()) // A busy folder must not put it off for good.
            settling_.start();
    });
}

void FileWatch::setFiles(const QStringList &paths) {
    QMap<QString, std::pair<QDateTime, qint64>> stamps;
    for (const QString &path : paths)
        stamps[path] = stamps_.value(path, stampOf(QFileInfo(pathForQt(path))));
    if (std::exchange(stamps_, stamps).keys() != stamps.keys())
        arm();
}

void FileWatch::arm() {
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
        watcher_.removePaths(old);
    QSet<QString> watched;
    for (const QString &path : stamps_.keys()) {
        const QFileInfo file(pathForQt(path));
        if (file.exists())
            watched << file.filePath();
        watched << nearestFolder(path);
        if (file.isSymLink())
            watched << nearestFolder(file.symLinkTarget());
    }
    if (!watched.isEmpty())
        watcher_.addPaths(watched.values());
}

void FileWatch::look() {
    arm();
    for (const QString &path : stamps_.keys()) {
        const QFileInfo file(pathForQt(path));
        if (!stamps_.contains(path) || stamps_[path] == stampOf(file))
            continue;
        // A file that has only just appeared was not watched while it was being written.
        if (file.exists() &&
            std::abs(file.lastModified().msecsTo(QDateTime::currentDateTime())) < quietMilliseconds / 2) {
            settling_.start();
            continue;
        }
        stamps_[path] = stampOf(file);
        changed_(path);
    }
}

} // namespace irscope
