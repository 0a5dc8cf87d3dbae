/// Tells when files have been written anew or deleted.
#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QMap>
#include <QTimer>

#include <functional>

namespace irscope {

/// Editors and linkers write a file in several goes, or delete it and put another in its place. This waits
/// until they are done.
class FileWatch {
public:
    explicit FileWatch(std::function<void(const QString &path)> changed);

    /// In place of those so far. They need not exist yet.
    void setFiles(const QStringList &paths);

private:
    void arm();
    void look();

    std::function<void(const QString &)> changed_;
    QMap<QString, std::pair<QDateTime, qint64>> stamps_;
    QFileSystemWatcher watcher_;
    QTimer settling_;
};

} // namespace irscope
