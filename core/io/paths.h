/// Paths whose bytes are not UTF-8, on Qt's side. "posix/file_names.h" explains how they are escaped.
#pragma once

#include <QString>

namespace irscope {

/// Bytes from the system as a string that loses none of them.
[[nodiscard]] QString escapeNonUtf8(QByteArrayView bytes);

/// The bytes that a system call needs.
[[nodiscard]] std::string nativePath(const QString &path);

/// Like QFileInfo::absoluteFilePath, which is wrong in a current folder whose name is not UTF-8.
[[nodiscard]] QString absolutePath(const QString &path);

/// A path to the same file that QFile, QDir and QProcess can use. It is `path` itself unless that has
/// escapes; then it leads through /proc, and is not for showing or saving. A file that does not exist yet can
/// be created through it only if the last part of its name has no escapes.
[[nodiscard]] QString pathForQt(const QString &path);

} // namespace irscope
