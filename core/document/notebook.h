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

/// A test of some text of the run, which shows whether an experiment has been done.
struct Condition {
    enum class Subject : std::uint8_t {
        Optimised, ///< The function after the last step before code generation.
        Final,     ///< The function after the run's last step, such as its assembly.
        Error,     ///< The message of a run that failed.
        Selection, ///< The selected step, as "PASS on UNIT".
        Faults,    ///< The messages of the steps that a check has found wrong.
    };

    Subject subject = Subject::Optimised;
    std::string function; ///< Empty for the module's outline.
    std::string has;      ///< Each line must occur in the subject, in this order.
    std::string lacks;    ///< No line may occur in the subject.
    bool operator==(const Condition &) const = default;
};

/// What a note asks of its reader: a prediction if it has `choices`, or else an experiment with a `goal`.
struct Exercise {
    static constexpr std::size_t maxChoices = 6;

    std::vector<std::string> choices;
    std::uint32_t answer = 0; ///< The right choice, counted from 1.
    std::vector<Condition> goal;
    bool keepsChanges = false;        ///< If false, leaving the note restores the source and the settings.
    std::string explanation;          ///< Hidden until the exercise is done.
    std::optional<Bookmark> bookmark; ///< Where to go when it is done.
    bool operator==(const Exercise &) const = default;
};

struct Note {
    std::string title;
    std::string text;
    Bookmark bookmark;
    std::optional<Exercise> exercise;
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
