/// The notes of a document, each with a bookmark. Read in order, they form a guided tour.
#pragma once

#include "model/step.h"

#include <QObject>

#include <functional>

class QUndoStack;

namespace irscope {

/// What the user has selected, stored by names and step keys so that it can be found in another run.
struct Bookmark {
    std::optional<StepKey> step; ///< Empty for the whole run. A key with no node means the input.
    std::optional<StepKey> base; ///< The pinned step that `step` is compared with.
    bool comparesRuns = false;
    std::string function; ///< Empty for the module's outline.
    std::string block;
    std::string value;
    std::string view; ///< The view's name, as for --view.
    std::string pane; ///< The pane to raise; empty for none.
    std::string
        againstFunction; ///< The baseline's function that `function` is compared with, if it is another.
    bool operator==(const Bookmark &) const = default;
};

struct Note {
    std::string title;
    std::string text;
    Bookmark bookmark;
    bool operator==(const Note &) const = default;
};

class Notebook : public QObject {
    Q_OBJECT

public:
    explicit Notebook(QUndoStack &undo) : undo_(undo) {}

    [[nodiscard]] const std::vector<Note> &notes() const { return notes_; }
    /// Replaces all notes without an undo step. Used when a document is opened.
    void reset(std::vector<Note> notes);
    /// Applies an undoable change to the notes. It starts no run.
    void edit(const QString &description, const std::function<void(std::vector<Note> &)> &change);

signals:
    void changed();

private:
    class Edit;

    QUndoStack &undo_;
    std::vector<Note> notes_;
};

} // namespace irscope
