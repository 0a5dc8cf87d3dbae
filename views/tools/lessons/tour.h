/// Steps through a document's notes and their exercises, and adds, moves and removes notes.
#pragma once

#include "protocol/request.h"
#include "workspace/bookmarks.h"

#include <map>

class QDockWidget;

namespace irscope {

class Workbench;
struct Lesson;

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

    /// Returns where the current note points. That may change when its exercise is done.
    [[nodiscard]] const Bookmark &bookmark() const;
    /// Returns the lesson after the one that is open; null after the last, and for other documents.
    [[nodiscard]] const Lesson *nextLesson() const;

    /// Shows a note, and goes to its bookmark.
    void go(int index);
    /// Shows the answer to an open question, or else the next note, or else the next lesson.
    void advance();

    /// Returns the current note's exercise, or null.
    [[nodiscard]] const Exercise *exercise() const;
    [[nodiscard]] bool isDone() const { return done_.contains(index_); }
    [[nodiscard]] bool awaitsAnswer() const { return exercise() && exercise()->goal.empty() && !isDone(); }
    /// Returns the user's choice, from 1; 0 if the answer was shown without one. Requires `isDone()`.
    [[nodiscard]] std::uint32_t choice() const { return done_.at(index_); }
    void choose(std::uint32_t choice);
    /// Returns true if the source or the settings have changed since the current experiment began.
    [[nodiscard]] bool hasChanges() const;
    /// Undoes those changes, so that the experiment can be done again.
    void restartExperiment();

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
    /// What an experiment may change.
    struct Setup {
        Settings settings;
        QString source;
        bool wasEdited = false; ///< A run also changes the settings, so this tells whether the user has.
    };

    void beginExperiment();
    void undoExperiment();
    /// Returns true if the source has changes that the user has saved, or that go beyond the exercise.
    [[nodiscard]] bool hasOwnWork() const;
    void checkGoal();
    void showBookmark();
    /// Shows a pane, and closes the one that was opened for an earlier note.
    void showPane(const QString &name);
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
    bool wasAtNote_ = false;            ///< True if the selection was at the note when the run started.
    std::map<int, std::uint32_t> done_; ///< The notes whose exercise is done, each with its `choice`.
    std::optional<Setup> beforeExperiment_;
    QDockWidget *openedPane_ = nullptr;
    bool justOpened_ = false;
};

} // namespace irscope
