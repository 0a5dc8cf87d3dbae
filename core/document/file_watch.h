/// Watches files, and calls a callback with those that have been rewritten or deleted.
#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QMap>
#include <QTimer>

#include <functional>

namespace irscope {

/// Editors and linkers write a file in several pieces, or delete and recreate it. The callback is therefore
/// delayed until the file has stopped changing.
class FileWatch {
public:
    explicit FileWatch(std::function<void(const QStringList &paths)> changed);

    /// Replaces the list of watched files. They need not exist yet.
    void setFiles(const QStringList &paths);

private:
    void updateWatcher();
    void checkFiles();

    std::function<void(const QStringList &)> changed_;
    QMap<QString, std::pair<QDateTime, qint64>> stamps_;
    QFileSystemWatcher watcher_;
    QTimer debounce_;
};

} // namespace irscope
