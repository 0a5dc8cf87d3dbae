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

/// Returns the closest existing folder above `path`.
QString nearestFolder(const QString &path) {
    QFileInfo folder(QFileInfo(path).absolutePath());
    while (!QFileInfo::exists(pathForQt(folder.filePath())) && !folder.isRoot())
        folder = QFileInfo(folder.path());
    return pathForQt(folder.filePath());
}

} // namespace

FileWatch::FileWatch(std::function<void(const QStringList &)> changed) : changed_(std::move(changed)) {
    debounce_.setSingleShot(true);
    debounce_.setInterval(quietMilliseconds);
    QObject::connect(&debounce_, &QTimer::timeout, [this] { checkFiles(); });
    QObject::connect(&watcher_, &QFileSystemWatcher::fileChanged, &debounce_, qOverload<>(&QTimer::start));
    QObject::connect(&watcher_, &QFileSystemWatcher::directoryChanged, &debounce_, [this] {
        if (!debounce_.isActive()) // A busy folder must not delay the check forever.
            debounce_.start();
    });
}

void FileWatch::setFiles(const QStringList &paths) {
    QMap<QString, std::pair<QDateTime, qint64>> stamps;
    for (const QString &path : paths)
        stamps[path] = stamps_.value(path, stampOf(QFileInfo(pathForQt(path))));
    if (std::exchange(stamps_, stamps).keys() != stamps.keys())
        updateWatcher();
}

void FileWatch::updateWatcher() {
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

void FileWatch::checkFiles() {
    updateWatcher();
    QStringList changed;
    for (const QString &path : stamps_.keys()) {
        const QFileInfo file(pathForQt(path));
        if (stamps_[path] == stampOf(file))
            continue;
        // A file that has only just appeared was not watched while it was being written.
        if (file.exists() &&
            std::abs(file.lastModified().msecsTo(QDateTime::currentDateTime())) < quietMilliseconds / 2) {
            debounce_.start();
            continue;
        }
        stamps_[path] = stampOf(file);
        changed << path;
    }
    if (!changed.empty())
        changed_(changed);
}

} // namespace irscope
