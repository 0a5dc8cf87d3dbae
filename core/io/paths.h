/// Lets Qt code use paths that are not valid UTF-8. "base/file_names.h" explains how they are escaped.
#pragma once

#include <QString>

namespace irscope {

/// Converts bytes from the system to a QString without loss, by escaping those that are not UTF-8.
[[nodiscard]] QString escapeNonUtf8(QByteArrayView bytes);

/// Returns the unescaped bytes of the path, for a system call.
[[nodiscard]] std::string nativePath(const QString &path);

/// Like QFileInfo::absoluteFilePath, which is wrong in a current folder whose name is not UTF-8.
[[nodiscard]] QString absolutePath(const QString &path);

/// Returns a path to the same file that QFile, QDir and QProcess can use. It is `path` itself unless that has
/// escapes; then it leads through /proc, and must not be shown or saved. A file that does not exist yet can
/// be created through it only if the last component of its name has no escapes.
[[nodiscard]] QString pathForQt(const QString &path);

} // namespace irscope
