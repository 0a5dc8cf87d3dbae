#include "views/tools/lessons/tour.h"

#include "views/shell/document_controller.h"
#include "views/shell/source_buffer.h"
#include "views/shell/workbench.h"
#include "views/tools/lessons/goal.h"
#include "views/tools/lessons/lessons.h"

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
        done_.clear();
        beforeExperiment_.reset();
        showPane({});
        emit changed();
        emit showRequested();
    });
    connect(&workbench.document.undoStack(), &QUndoStack::indexChanged, this, [this] {
        if (beforeExperiment_)
            beforeExperiment_->wasEdited = true;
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
    connect(document, &Document::finished, this, &Tour::checkGoal, Qt::QueuedConnection);
    for (const auto signal : {&Selection::locationChanged, &Selection::faultsChanged})
        connect(&workbench.selection, signal, this, &Tour::checkGoal, Qt::QueuedConnection);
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
        resolved_ = resolveBookmark(workbench_.selection.trace(), document.settings().pipeline, bookmark());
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
        beginExperiment();
    }
    relocate();
    if (resolved_ && (!resolved_->mismatch.isEmpty() || !mismatch_.isEmpty())) {
        mismatch_ = resolved_->mismatch;
        // The note's step has disappeared or come back. In other cases the selection is already right.
        if (wasAtNote_)
            navigator_.seek(bookmark());
    }
    emit changed();
}

void Tour::reloadNotes() {
    const std::vector<Note> old = std::exchange(notes_, workbench_.document.notebook().notes());
    const std::optional<Exercise> former = index_ < std::ssize(old) ? old[index_].exercise : std::nullopt;
    // Go to the first note that changed, also after an undo.
    const auto first = std::ranges::mismatch(old, notes_).in2 - notes_.begin();
    index_ = justOpened_ && workbench_.document.undoStack().count() == 0
                 ? 0
                 : std::max(0, std::min(static_cast<int>(first), count() - 1));
    done_.clear();
    if (!exercise() || *exercise() != former)
        beforeExperiment_.reset();
    navigator_.cancel();
    relocate();
    mismatch_ = resolved_ ? resolved_->mismatch : QString();
    emit changed();
}

const Bookmark &Tour::bookmark() const {
    const Note &note = notes_.at(index_);
    return isDone() && note.exercise && note.exercise->bookmark ? *note.exercise->bookmark : note.bookmark;
}

const Lesson *Tour::nextLesson() const {
    const auto current = std::ranges::find(lessons(), workbench_.documents().lesson(), &Lesson::path);
    return lessons().end() - current > 1 ? &current[1] : nullptr;
}

void Tour::go(int index) {
    if (index < 0 || index >= count())
        return;
    if (index != index_) {
        if (exercise() && !exercise()->keepsChanges && !hasOwnWork())
            undoExperiment();
        index_ = index;
        beginExperiment();
    }
    justOpened_ = false;
    showBookmark();
}

void Tour::showBookmark() {
    mismatch_.clear();
    relocate();
    emit changed();
    emit showRequested();
    navigator_.seek(bookmark());
    workbench_.showView(QString::fromStdString(bookmark().view));
    showPane(QString::fromStdString(bookmark().pane));
    QMetaObject::invokeMethod(this, &Tour::checkGoal, Qt::QueuedConnection);
}

void Tour::showPane(const QString &name) {
    if (openedPane_ && openedPane_->objectName() != name)
        std::exchange(openedPane_, nullptr)->hide();
    const QList<QDockWidget *> &panes = workbench_.panes();
    // If all panes are hidden, as in presentation mode, they stay hidden.
    if (name.isEmpty() || std::ranges::all_of(panes, &QWidget::isHidden))
        return;
    const auto pane = std::ranges::find(panes, name, &QObject::objectName);
    if (pane != panes.end() && (*pane)->isHidden())
        openedPane_ = *pane;
    workbench_.showPane(name);
}

void Tour::advance() {
    if (awaitsAnswer())
        choose(0);
    else if (index_ + 1 < count())
        go(index_ + 1);
    else if (const Lesson *lesson = nextLesson())
        openSaved(workbench_, lesson->path);
}

const Exercise *Tour::exercise() const {
    if (index_ >= count())
        return nullptr;
    const std::optional<Exercise> &exercise = notes_[index_].exercise;
    return exercise ? &*exercise : nullptr;
}

void Tour::choose(std::uint32_t choice) {
    if (!awaitsAnswer())
        return;
    done_[index_] = choice;
    go(index_);
}

void Tour::beginExperiment() {
    beforeExperiment_.reset();
    if (exercise() && !exercise()->goal.empty())
        beforeExperiment_ = {workbench_.document.settings(), workbench_.source().code().text()};
}

bool Tour::hasChanges() const {
    return beforeExperiment_ &&
           (beforeExperiment_->wasEdited || beforeExperiment_->source != workbench_.source().code().text());
}

bool Tour::hasOwnWork() const {
    const QString text = workbench_.source().code().text();
    const Document &document = workbench_.document;
    const bool isSaved = !document.hasUnsavedText() && document.input().bytes == text.toStdString();
    return beforeExperiment_ && text != beforeExperiment_->source &&
           (isSaved || !isSmallEdit(beforeExperiment_->source, text));
}

void Tour::undoExperiment() {
    if (!beforeExperiment_)
        return;
    done_.erase(index_);
    SourceBuffer &source = workbench_.source();
    if (!source.code().isReadOnly() && source.code().text() != beforeExperiment_->source) {
        // While the editor has the focus, each run selects the function at its cursor.
        if (QWidget *focus = workbench_.frame().focusWidget())
            focus->clearFocus();
        source.code().replaceText(beforeExperiment_->source);
    }
    Document &document = workbench_.document;
    if (beforeExperiment_->wasEdited)
        document.edit(tr("End an experiment"),
                      [this](Settings &settings) { settings = beforeExperiment_->settings; });
    beforeExperiment_->wasEdited = false;
    source.runNow();
}

void Tour::restartExperiment() {
    undoExperiment();
    showBookmark();
}

void Tour::checkGoal() {
    const Exercise *experiment = exercise();
    if (!experiment || experiment->goal.empty() || isDone() || justOpened_ || navigator_.isBusy() ||
        workbench_.document.isBusy() || !workbench_.selection.isCurrent())
        return;
    if (isReached(experiment->goal, workbench_.document, workbench_.selection)) {
        done_[index_] = 0;
        if (experiment->bookmark)
            showBookmark();
    }
    emit changed();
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
