/// Plays a document's notes in order, and makes the changes to them that a teacher asks for.
#pragma once

#include "workspace/bookmarks.h"

namespace irscope {

class Workbench;

class Tour : public QObject {
    Q_OBJECT

public:
    explicit Tour(Workbench &workbench);

    [[nodiscard]] const std::vector<Note> &notes() const { return notes_; }
    /// Of the note on show; 0 if there are none.
    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] int count() const { return static_cast<int>(notes_.size()); }
    /// Why the note's place is not to be had in this run, and what stands in for it. Else empty.
    [[nodiscard]] const QString &mismatch() const { return mismatch_; }
    /// Whether the user has gone to another step or function than the note's.
    [[nodiscard]] bool isAway() const;

    /// Shows a note, and goes to its place.
    void go(int index);

    /// The selection and the view as they are now.
    [[nodiscard]] Bookmark here() const;
    /// After the note on show.
    void add(Note note);
    void replace(const QString &description, Note note);
    /// One place earlier (-1) or later (+1).
    void move(int direction);
    void remove();

signals:
    void changed();
    /// A note has been gone to or added, so the user wants to see it.
    void showRequested();

private:
    void takeNotes();
    void followRun();
    void relocate();
    [[nodiscard]] bool isAt(const ResolvedBookmark &located) const;

    Workbench &workbench_;
    BookmarkNavigator navigator_;
    std::vector<Note> notes_;
    int index_ = 0;
    std::optional<ResolvedBookmark> located_; ///< In the trace on show, once its run has ended.
    QString mismatch_;
    bool wasAtNote_ = false; ///< When the run started.
    bool justOpened_ = false;
};

} // namespace irscope
