/// Crash recovery: keeps a copy of an unsaved document on disk, in case the program is killed.
#pragma once

#include "document/format/saved.h"

#include <QLockFile>
#include <QThreadPool>

#include <memory>

namespace irscope {

/// One recovery copy: the document, a file with its Origin, and a lock that is held while this object lives.
class Recovery {
public:
    struct Origin {
        QString file;           ///< The file that the document was last saved in; empty for none.
        QString input;          ///< The input's name.
        bool isTrusted = false; ///< True if no run was confined. `write` ignores this and computes it.
    };

    /// Creates a new recovery copy. Nothing is on disk until `write`.
    explicit Recovery(const QString &folder);

    /// Returns the recovery copies that no running program has locked, the newest first.
    [[nodiscard]] static std::vector<std::unique_ptr<Recovery>> orphansIn(const QString &folder);

    /// Writes the copy in the background. `failed` is called on another thread.
    void write(SavedDocument saved, const Origin &origin, std::function<void(const Failure &)> failed);
    /// Deletes the copy in the background, after any write that is in progress.
    void remove();

    [[nodiscard]] QString path() const { return stem_ + ".irscope"; }
    [[nodiscard]] Origin origin() const;

private:
    Recovery(const QString &folder, const QString &name);

    QString stem_;
    QLockFile lock_;
    QThreadPool writer_; ///< Declared last, so that its tasks finish before other members are destroyed.
};

} // namespace irscope
