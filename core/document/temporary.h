/// Temporary files and folders, also where TMPDIR is missing or read-only.
#pragma once

#include "model/result.h"

class QFile;
class QTemporaryDir;

namespace irscope {

/// Opens a file that has no name, for reading and writing, so that not even a killed program leaves it
/// behind. It is in TMPDIR, or in memory if no file can be made there.
[[nodiscard]] bool openNamelessFile(QFile &file);

/// The failure for a temporary folder that could not be made.
[[nodiscard]] Failure temporaryFolderFailure(const QTemporaryDir &folder);

} // namespace irscope
