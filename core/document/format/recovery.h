/// Crash recovery: keeps a copy of an unsaved document on disk, in case the program is killed.
#pragma once

#include "client/background.h"
#include "document/format/saved.h"

#include <QLockFile>

#include <memory>

namespace irscope {

/// Where unsaved work came from.
struct RecoveryOrigin {
    QString file;           ///< The file that the document was last saved in; empty for none.
    QString input;          ///< The input's name.
    bool isTrusted = false; ///< True if no run was confined. `write` ignores this and computes it.
    /// If the input's text is unsaved: Document::savedTextHash, and the input's path if it has one.
    std::optional<std::uint64_t> savedTextHash;
    QString source;
    bool hasOnlyText = false; ///< True if nothing but the text is unsaved.
};

/// One recovery copy: the document, a file with its origin, and a lock that is held while this object lives.
class Recovery {
public:
    /// Creates a new recovery copy. Nothing is on disk until `write`.
    explicit Recovery(const QString &folder);

    /// Returns the recovery copies that no running program has locked, the newest first.
    [[nodiscard]] static std::vector<std::shared_ptr<Recovery>> orphansIn(const QString &folder);

    /// Writes the copy in the background, after any earlier write.
    [[nodiscard]] QFuture<std::optional<Failure>> write(SavedDocument saved, const RecoveryOrigin &origin);
    /// Deletes the copy in the background, after any earlier write.
    void remove();

    [[nodiscard]] QString path() const { return stem_ + ".irscope"; }
    [[nodiscard]] RecoveryOrigin origin() const;

private:
    Recovery(const QString &folder, const QString &name);

    QString stem_;
    QLockFile lock_;
    /// Has one thread, to keep the order. It is last, so its work ends before other members are destroyed.
    QThreadPool writer_;
};

} // namespace irscope
