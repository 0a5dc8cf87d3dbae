#include "document/notebook.h"

#include <QUndoStack>

namespace irscope {

class Notebook::Edit : public QUndoCommand {
public:
    Edit(const QString &description, Notebook &notebook, std::vector<Note> other)
        : QUndoCommand(description), notebook_(notebook), other_(std::move(other)) {}

    void undo() override { redo(); }
    void redo() override {
        std::swap(notebook_.notes_, other_);
        emit notebook_.changed();
    }

private:
    Notebook &notebook_;
    std::vector<Note> other_;
};

void Notebook::reset(std::vector<Note> notes) {
    notes_ = std::move(notes);
    emit changed();
}

void Notebook::edit(const QString &description, const std::function<void(std::vector<Note> &)> &change) {
    std::vector<Note> changed = notes_;
    change(changed);
    if (changed != notes_)
        undo_.push(new Edit(description, *this, std::move(changed)));
}

} // namespace irscope
