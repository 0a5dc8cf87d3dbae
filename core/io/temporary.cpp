#include "io/temporary.h"

#include "io/paths.h"

#include <QTemporaryDir>
#include <QTemporaryFile>

#include <fcntl.h>
#include <sys/mman.h>

namespace irscope {

QString temporaryRoot() {
    return qEnvironmentVariableIsEmpty("TMPDIR") ? "/tmp" : absolutePath(escapeNonUtf8(qgetenv("TMPDIR")));
}

QString temporaryTemplate(const QString &purpose) {
    return pathForQt(temporaryRoot()) + "/irscope-" + purpose + "-XXXXXX";
}

bool openNamelessFile(QFile &file) {
    QTemporaryFile onDisk(temporaryTemplate("file"));
    const int descriptor =
        onDisk.open() ? fcntl(onDisk.handle(), F_DUPFD_CLOEXEC, 3) : memfd_create("irscope", MFD_CLOEXEC);
    return descriptor >= 0 && file.open(descriptor, QIODevice::ReadWrite, QFile::AutoCloseHandle);
}

Failure temporaryFolderFailure(const QTemporaryDir &folder) {
    return {"cannot make a temporary folder in " + temporaryRoot().toStdString() + ": " +
            folder.errorString().toStdString() + ". Set TMPDIR to a folder that you can write to."};
}

} // namespace irscope
