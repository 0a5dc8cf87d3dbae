#include "views/tools/lessons/tour.h"

#include "views/shell/workbench.h"

#include <QDockWidget>

#include <algorithm>

namespace irscope {

Tour::Tour(Workbench &workbench)
    : QObject(&workbench.owner()), workbench_(workbench),
      navigator_(workbench.document, workbench.selection) {
    const Document *document = &workbench.document;
    connect(&document->notebook(), &Notebook::changed, this, &Tour::reloadNotes);
    connect(document, &Document::opened, this, [this] {
        index_ = 0;
        justOpened_ = true;
        resolved_.reset();
        mismatch_.clear();
        emit changed();
        emit showRequested();
    });
    connect(document, &Document::runStarted, this, [this] { wasAtNote_ = resolved_ && isAt(*resolved_); });
    connect(&workbench.selection, &Selection::traceReplaced, this, [this] { resolved_.reset(); });
    // Queued, so that a document's saved selection has been restored first.
    connect(document, &Document::finished, this, &Tour::followRun, Qt::QueuedConnection);
    connect(&workbench.selection, &Selection::baselineChanged, this, &Tour::followRun, Qt::QueuedConnection);
    connect(&workbench.selection, &Selection::locationChanged, this, &Tour::changed);
    connect(&navigator_, &BookmarkNavigator::bookmarkMismatched, this,
            [this](const QString &why) { mismatch_ = why; });
    connect(&navigator_, &BookmarkNavigator::bookmarkReached, this, &Tour::changed);
    workbench.waitFor([this] { return navigator_.isBusy(); });
}

bool Tour::isAt(const ResolvedBookmark &resolved) const {
    const Selection &selection = workbench_.selection;
    return selection.isWholeRun() == resolved.wholeRun &&
           (resolved.wholeRun || selection.step() == resolved.step) &&
           selection.pinnedBase() == resolved.pinnedBase &&
           (selection.function() == resolved.function ||
            (resolved.function == ValueId::None && !resolved.mismatch.isEmpty()));
}

bool Tour::isAway() const {
    return resolved_ && !navigator_.isBusy() && !isAt(*resolved_);
}

void Tour::relocate() {
    const Document &document = workbench_.document;
    resolved_.reset();
    if (!notes_.empty() && !document.isBusy() && workbench_.selection.isCurrent())
        resolved_ = resolveBookmark(workbench_.selection.trace(), document.settings().pipeline,
                                    notes_[index_].bookmark);
}

void Tour::followRun() {
    const Document &document = workbench_.document;
    if (document.isBusy() || !workbench_.selection.isCurrent() || resolved_)
        return;
    // A document opens at its saved selection, which may be the bookmark of any note.
    if (std::exchange(justOpened_, false)) {
        const auto at = std::ranges::find(notes_, here(), [](const Note &note) {
            Bookmark bookmark = note.bookmark;
            bookmark.pane.clear();
            return bookmark;
        });
        index_ = at == notes_.end() ? 0 : static_cast<int>(at - notes_.begin());
    }
    relocate();
    if (resolved_ && (!resolved_->mismatch.isEmpty() || !mismatch_.isEmpty())) {
        mismatch_ = resolved_->mismatch;
        // The note's step has disappeared or come back. In other cases the selection is already right.
        if (wasAtNote_)
            navigator_.seek(notes_[index_].bookmark);
    }
    emit changed();
}

void Tour::reloadNotes() {
    const std::vector<Note> old = std::exchange(notes_, workbench_.document.notebook().notes());
    // Go to the first note that changed, also after an undo.
    const auto first = std::ranges::mismatch(old, notes_).in2 - notes_.begin();
    index_ = justOpened_ && workbench_.document.undoStack().count() == 0
                 ? 0
                 : std::max(0, std::min(static_cast<int>(first), count() - 1));
    navigator_.cancel();
    relocate();
    mismatch_ = resolved_ ? resolved_->mismatch : QString();
    emit changed();
}

void Tour::go(int index) {
    if (index < 0 || index >= count())
        return;
    index_ = index;
    justOpened_ = false;
    mismatch_.clear();
    relocate();
    emit changed();
    emit showRequested();
    navigator_.seek(notes_[index_].bookmark);
    workbench_.showView(QString::fromStdString(notes_[index_].bookmark.view));
    // If all panes are hidden, as in presentation mode, they stay hidden.
    if (!std::ranges::all_of(workbench_.panes(), &QWidget::isHidden))
        workbench_.showPane(QString::fromStdString(notes_[index_].bookmark.pane));
}

Bookmark Tour::here() const {
    Bookmark bookmark = bookmarkOf(workbench_.selection);
    bookmark.view = workbench_.viewName().toStdString();
    return bookmark;
}

void Tour::add(Note note) {
    const int at = std::min(index_ + 1, count());
    workbench_.document.notebook().edit(tr("Pin a note"), [&](std::vector<Note> &notes) {
        notes.insert(notes.begin() + at, std::move(note));
    });
    go(at);
}

void Tour::replace(const QString &description, Note note) {
    workbench_.document.notebook().edit(
        description, [&](std::vector<Note> &notes) { notes.at(index_) = std::move(note); });
}

void Tour::move(int direction) {
    const int from = index_;
    workbench_.document.notebook().edit(tr("Move a note"), [&](std::vector<Note> &notes) {
        std::swap(notes.at(from), notes.at(from + direction));
    });
    go(from + direction);
}

void Tour::remove() {
    workbench_.document.notebook().edit(
        tr("Delete a note"), [&](std::vector<Note> &notes) { notes.erase(notes.begin() + index_); });
}

} // namespace irscope
