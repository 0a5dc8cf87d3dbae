/// Steps through a document's notes, going to each note's bookmark, and adds, moves and removes notes.
#pragma once

#include "workspace/bookmarks.h"

namespace irscope {

class Workbench;

class Tour : public QObject {
    Q_OBJECT

public:
    explicit Tour(Workbench &workbench);

    [[nodiscard]] const std::vector<Note> &notes() const { return notes_; }
    /// Returns the index of the current note; 0 if there are no notes.
    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] int count() const { return static_cast<int>(notes_.size()); }
    /// Returns why the note's bookmark is not in this run and what is shown instead; empty if it is.
    [[nodiscard]] const QString &mismatch() const { return mismatch_; }
    /// Returns true if the user has selected another step or function than the note's.
    [[nodiscard]] bool isAway() const;

    /// Shows a note, and goes to its bookmark.
    void go(int index);

    /// Returns a bookmark of the current selection and view.
    [[nodiscard]] Bookmark here() const;
    void add(Note note); ///< Inserts a note after the current one.
    void replace(const QString &description, Note note);
    /// Moves the current note one position earlier (-1) or later (+1).
    void move(int direction);
    void remove();

signals:
    void changed();
    /// Asks for the strip to be shown, because a note was selected or added.
    void showRequested();

private:
    void reloadNotes();
    void followRun();
    void relocate();
    [[nodiscard]] bool isAt(const ResolvedBookmark &resolved) const;

    Workbench &workbench_;
    BookmarkNavigator navigator_;
    std::vector<Note> notes_;
    int index_ = 0;
    std::optional<ResolvedBookmark> resolved_; ///< The current note's bookmark, resolved once the run ends.
    QString mismatch_;
    bool wasAtNote_ = false; ///< True if the selection was at the note when the run started.
    bool justOpened_ = false;
};

} // namespace irscope
