#include "document/protected_files.h"

#include "io/paths.h"

#include <filesystem>
#include <map>
#include <mutex>

namespace irscope {
namespace {

struct Entry {
    QString path;
    bool isDocument = false;
};

// The list is global, so that no caller of writeFile can forget to pass it.
std::mutex mutex;
std::multimap<const ProtectedFiles *, Entry> entries;

} // namespace

ProtectedFiles::~ProtectedFiles() {
    const std::scoped_lock lock(mutex);
    entries.erase(this);
}

void ProtectedFiles::set(const QStringList &inputs, const QString &document) {
    const std::scoped_lock lock(mutex);
    entries.erase(this);
    for (const QString &path : inputs)
        entries.emplace(this, Entry{path});
    entries.emplace(this, Entry{document, true});
}

std::optional<QString> ProtectedFiles::find(const QString &path, bool savesDocument) {
    // Writing to a terminal or a pipe replaces nothing, even if the input came from it.
    const std::filesystem::path target = nativePath(path);
    if (std::error_code missing; !std::filesystem::is_regular_file(target, missing))
        return std::nullopt;
    const std::scoped_lock lock(mutex);
    for (const auto &[owner, entry] : entries)
        if (std::error_code missing; !(entry.isDocument && savesDocument) &&
                                     std::filesystem::equivalent(target, nativePath(entry.path), missing))
            return entry.path;
    return std::nullopt;
}

} // namespace irscope
