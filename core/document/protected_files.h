/// Keeps this program from overwriting the files that are open as inputs.
#pragma once

#include <QStringList>

#include <optional>

namespace irscope {

/// Protects its files for as long as it exists. Files are compared by device and inode, so the protection
/// also covers symbolic links, hard links and other forms of a path. It is thread-safe.
class ProtectedFiles {
public:
    ProtectedFiles() = default;
    ProtectedFiles(const ProtectedFiles &) = delete;
    ProtectedFiles &operator=(const ProtectedFiles &) = delete;
    ~ProtectedFiles();

    /// Sets the files that this object protects. Only saving a document may overwrite `document`.
    void set(const QStringList &inputs, const QString &document = {});

    /// Returns the protected file that a write to `path` would replace, if there is one.
    [[nodiscard]] static std::optional<QString> find(const QString &path, bool savesDocument);
};

} // namespace irscope
