#include "document/temporary.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTemporaryFile>

#include <fcntl.h>
#include <sys/mman.h>

namespace irscope {

bool openNamelessFile(QFile &file) {
    QTemporaryFile onDisk;
    // Qt gives an empty path for a TMPDIR that does not exist, and would then write to the root folder.
    const int descriptor = !QDir::tempPath().isEmpty() && onDisk.open()
                               ? fcntl(onDisk.handle(), F_DUPFD_CLOEXEC, 3)
                               : memfd_create("irscope", MFD_CLOEXEC);
    return descriptor >= 0 && file.open(descriptor, QIODevice::ReadWrite, QFile::AutoCloseHandle);
}

Failure temporaryFolderFailure(const QTemporaryDir &folder) {
    return {"cannot make a temporary folder in " + QDir::tempPath().toStdString() + ": " +
            folder.errorString().toStdString() + ". Set TMPDIR to a folder that you can write to."};
}

} // namespace irscope
