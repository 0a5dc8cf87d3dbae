#include "io/paths.h"

#include "base/descriptor.h"
#include "base/file_names.h"

#include <QDir>

#include <fcntl.h>
#include <filesystem>
#include <map>
#include <mutex>
#include <unistd.h>

namespace irscope {

QString escapeNonUtf8(QByteArrayView bytes) {
    constexpr qsizetype longestCharacter = 4;
    std::string text;
    while (!bytes.isEmpty()) {
        qsizetype length = std::min(longestCharacter, bytes.size());
        while (length > 0 && !bytes.first(length).isValidUtf8())
            --length;
        text += length > 0 ? std::string(bytes.data(), length) : escapeByte(bytes.front());
        bytes = bytes.sliced(std::max<qsizetype>(length, 1));
    }
    return QString::fromStdString(text);
}

std::string nativePath(const QString &path) {
    return unescapeNonUtf8(path.toStdString());
}

QString absolutePath(const QString &path) {
    std::error_code ignored;
    return QDir::cleanPath(
        QDir(escapeNonUtf8(std::filesystem::current_path(ignored).native())).filePath(path));
}

QString pathForQt(const QString &path) {
    const std::string native = nativePath(path);
    if (native == path.toStdString())
        return path;
    const QFileInfo file(path);
    if (const QString name = file.fileName(); nativePath(name) == name.toStdString())
        return pathForQt(file.path()) + '/' + name;
    Descriptor opened(open(native.c_str(), O_PATH | O_CLOEXEC));
    if (!opened)
        return path;
    // Each path keeps one descriptor number, so earlier results stay valid when its file is replaced.
    static std::mutex mutex;
    static std::map<std::string, Descriptor> descriptors;
    const std::lock_guard lock(mutex);
    Descriptor &kept = descriptors[native];
    if (kept)
        dup3(opened.number(), kept.number(), O_CLOEXEC);
    else
        kept = std::move(opened);
    return QStringLiteral("/proc/%1/fd/%2").arg(getpid()).arg(kept.number());
}

} // namespace irscope
