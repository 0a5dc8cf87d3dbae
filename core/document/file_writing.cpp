/// Implements writeFiles, through which every file is written. It does not use QSaveFile, which treats a
/// short write as complete, ignores a failed fsync, and needs names in UTF-8.
#include "base/descriptor.h"
#include "base/write.h"
#include "document/files.h"
#include "document/format/saved.h"
#include "document/protected_files.h"
#include "io/paths.h"

#include <QUuid>

#include <cstring>
#include <deque>
#include <fcntl.h>
#include <filesystem>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

namespace irscope {
namespace {

namespace fs = std::filesystem;

Failure cannotWrite(const QString &path, const std::string &reason = std::strerror(errno)) {
    return {path.toStdString() + ": cannot write it: " + reason};
}

/// Returns the canonical path, with symbolic links followed, even if the file does not exist yet.
fs::path resolved(const QString &name) {
    constexpr int maxLinks = 40;
    std::error_code error;
    fs::path path = fs::absolute(nativePath(name), error);
    for (int count = 0; count < maxLinks && fs::is_symlink(path, error); ++count)
        path = path.parent_path() / fs::read_symlink(path, error);
    const fs::path folder = fs::canonical(path.parent_path(), error);
    return error ? path : folder / path.filename();
}

bool isStandardOutput(const struct stat &file) {
    struct stat output{};
    return fstat(STDOUT_FILENO, &output) == 0 && file.st_dev == output.st_dev && file.st_ino == output.st_ino;
}

/// The new content of one file. It waits under a temporary name, in the same folder, until `commit`.
class PendingFile {
public:
    explicit PendingFile(const FileContent &content) : content_(content) {}
    PendingFile(const PendingFile &) = delete;
    ~PendingFile() {
        if (!temporary_.empty())
            unlink(temporary_.c_str());
    }

    [[nodiscard]] const QString &path() const { return content_.path; }

    /// Returns false and sets errno if it fails, as does `commit`.
    [[nodiscard]] bool write() {
        const std::string name = nativePath(path());
        struct stat old{};
        const bool exists = stat(name.c_str(), &old) == 0;
        if (exists ? access(name.c_str(), W_OK) != 0 : errno != ENOENT)
            return false;
        // Standard output, a device or a pipe must not be replaced by a file.
        if (exists && isStandardOutput(old))
            return writeAll(STDOUT_FILENO, content_.bytes);
        if (exists && !S_ISREG(old.st_mode)) {
            const Descriptor stream(open(name.c_str(), O_WRONLY | O_CLOEXEC));
            return stream && writeAll(stream.number(), content_.bytes);
        }
        target_ = resolved(path());
        temporary_ =
            target_.parent_path() / (".irscope-" + QUuid::createUuid().toString(QUuid::Id128).toStdString());
        const Descriptor file(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                   exists                  ? S_IRUSR | S_IWUSR
                                   : content_.isExecutable ? ACCESSPERMS
                                                           : DEFFILEMODE));
        if (file && exists) {
            // Errors are ignored: not every user or file system can keep the owner and mode.
            std::ignore = fchown(file.number(), old.st_uid, old.st_gid);
            const mode_t executeIfReadable = (old.st_mode & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2;
            fchmod(file.number(),
                   (old.st_mode & ACCESSPERMS) | (content_.isExecutable ? executeIfReadable : 0));
        }
        return file && writeAll(file.number(), content_.bytes) &&
               (fsync(file.number()) == 0 || errno == EINVAL);
    }

    [[nodiscard]] bool commit() {
        return temporary_.empty() || rename(temporary_.c_str(), target_.c_str()) == 0;
    }

private:
    const FileContent &content_;
    fs::path target_;
    fs::path temporary_;
};

std::optional<Failure> whyNotAllowed(const std::vector<FileContent> &files) {
    std::set<fs::path> targets;
    for (const auto &[path, bytes, isExecutable, isOwnInput] : files) {
        if (!targets.insert(resolved(path)).second)
            return Failure{path.toStdString() + ": two of the files would have this name"};
        const bool isDocument = isSavedDocument({.bytes = std::string(bytes.substr(0, 256))});
        if (const std::optional<QString> input = ProtectedFiles::find(path, isDocument); input && !isOwnInput)
            return cannotWrite(path, "that would overwrite the input " + input->toStdString() +
                                         ". Choose another name.");
    }
    return std::nullopt;
}

} // namespace

std::optional<Failure> writeFile(const QString &path, const std::string &bytes) {
    return writeFiles({{path, bytes}});
}

std::optional<Failure> writeFiles(const std::vector<FileContent> &files) {
    if (std::optional<Failure> failure = whyNotAllowed(files))
        return failure;
    std::deque<PendingFile> pending;
    for (const FileContent &content : files)
        if (!pending.emplace_back(content).write())
            return cannotWrite(content.path);
    for (PendingFile &file : pending)
        if (!file.commit())
            return cannotWrite(file.path());
    return std::nullopt;
}

} // namespace irscope
