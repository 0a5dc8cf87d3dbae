/// The notes of a document, each pinned to a place. In their order they are a guided tour.
#pragma once

#include "model/step.h"

#include <QObject>

#include <functional>

class QUndoStack;

namespace irscope {

/// Where the user is, in words that mean something in another run.
struct Bookmark {
    std::optional<StepKey> step; ///< Nothing for the whole run. With no node, the input.
    std::optional<StepKey> base; ///< The pinned step that it is compared with.
    bool comparesRuns = false;
    std::string function; ///< Empty for the module's outline.
    std::string block;
    std::string value;
    std::string view; ///< As --view names it.
    std::string pane; ///< One to bring forward; empty for none.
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
    /// For a document that is being opened: it cannot be undone.
    void reset(std::vector<Note> notes);
    /// An undoable change, which starts no run.
    void edit(const QString &description, const std::function<void(std::vector<Note> &)> &change);

signals:
    void changed();

private:
    class Edit;

    QUndoStack &undo_;
    std::vector<Note> notes_;
};

} // namespace irscope
