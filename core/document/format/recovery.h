/// A copy of unsaved work, which outlives a program that is killed.
#pragma once

#include "document/format/saved.h"

#include <QLockFile>
#include <QThreadPool>

#include <memory>

namespace irscope {

/// A document, a note of the file that it belongs in, and a lock that is held for as long as the object
/// lives.
class Recovery {
public:
    struct Origin {
        QString file;           ///< The one that the work was last saved in; empty for none.
        QString input;          ///< Its name.
        bool isTrusted = false; ///< Whether none of its runs was confined. `write` finds this out itself.
    };

    /// A new one, of which nothing is on disk until `write`.
    explicit Recovery(const QString &folder);

    /// Those that no running program holds, the newest first.
    [[nodiscard]] static std::vector<std::unique_ptr<Recovery>> orphansIn(const QString &folder);

    /// Returns at once. `failed` is called on another thread.
    void write(SavedDocument saved, const Origin &origin, std::function<void(const Failure &)> failed);
    /// Also returns at once. It follows the writing that is under way.
    void remove();

    [[nodiscard]] QString path() const { return stem_ + ".irscope"; }
    [[nodiscard]] Origin origin() const;

private:
    Recovery(const QString &folder, const QString &name);

    QString stem_;
    QLockFile lock_;
    QThreadPool writer_; ///< Last, so that it is waited for while the rest is still there.
};

} // namespace irscope
