/// Creates temporary files and folders, and handles a TMPDIR that is missing or read-only.
#pragma once

#include "base/result.h"

#include <QString>

class QFile;
class QTemporaryDir;

namespace irscope {

/// Returns TMPDIR, or /tmp if it is not set. QDir::tempPath is empty for a folder that does not exist, so
/// that files would go to the current folder or the root folder.
[[nodiscard]] QString temporaryRoot();

/// Returns the name template for a QTemporaryDir or a QTemporaryFile in that folder.
[[nodiscard]] QString temporaryTemplate(const QString &purpose);

/// Opens a file that has no name, for reading and writing, so that not even a killed program leaves it
/// behind. It is in TMPDIR, or in memory if no file can be made there.
[[nodiscard]] bool openNamelessFile(QFile &file);

/// Returns the error for a temporary folder that could not be created.
[[nodiscard]] Failure temporaryFolderFailure(const QTemporaryDir &folder);

} // namespace irscope
