#include "views/lessons/tour.h"

#include "views/common/view.h"
#include "views/window/workbench.h"

#include <QDockWidget>

#include <algorithm>

namespace irscope {
namespace {

/// A document may name anything. And where all panes are put away, as for a presentation, they stay so.
void bringForward(Workbench &bench, const Place &place) {
    const QWidget &window = bench.frame();
    if (const QString view = QString::fromStdString(place.view);
        !view.isEmpty() && window.findChild<View *>(view))
        bench.showView(view);
    if (const QString pane = QString::fromStdString(place.pane);
        !pane.isEmpty() && window.findChild<QDockWidget *>(pane) &&
        !std::ranges::all_of(window.findChildren<QDockWidget *>(), &QWidget::isHidden))
        bench.showPane(pane);
}

} // namespace

Tour::Tour(Workbench &bench)
    : QObject(&bench.owner()), bench_(bench), seeker_(bench.document, bench.selection) {
    const Document *document = &bench.document;
    connect(&document->notebook(), &Notebook::changed, this, &Tour::takeNotes);
    connect(document, &Document::opened, this, [this] {
        index_ = 0;
        justOpened_ = true;
        located_.reset();
        missed_.clear();
        emit changed();
        emit wanted();
    });
    connect(document, &Document::runStarted, this, [this] { wasAtNote_ = located_ && isAt(*located_); });
    connect(&bench.selection, &Selection::traceReplaced, this, [this] { located_.reset(); });
    // Queued, so that a document's saved selection has been restored first.
    connect(document, &Document::finished, this, &Tour::followRun, Qt::QueuedConnection);
    connect(&bench.selection, &Selection::baselineChanged, this, &Tour::followRun, Qt::QueuedConnection);
    connect(&bench.selection, &Selection::placeChanged, this, &Tour::changed);
    connect(&seeker_, &PlaceSeeker::missed, this, [this](const QString &why) { missed_ = why; });
    connect(&seeker_, &PlaceSeeker::arrived, this, &Tour::changed);
    bench.waitFor([this] { return seeker_.isBusy(); });
}

bool Tour::isAt(const Located &located) const {
    const Selection &selection = bench_.selection;
    return selection.isWholeRun() == located.wholeRun && selection.step() == located.step &&
           selection.pinnedBase() == located.pinnedBase &&
           (selection.function() == located.function ||
            (located.function == ValueId::None && !located.missed.isEmpty()));
}

bool Tour::isAway() const {
    return located_ && !seeker_.isBusy() && !isAt(*located_);
}

void Tour::relocate() {
    const Document &document = bench_.document;
    located_.reset();
    if (!notes_.empty() && !document.isBusy() && bench_.selection.isCurrent())
        located_ = locate(bench_.selection.trace(), document.settings().pipeline, notes_[index_].place);
}

void Tour::followRun() {
    const Document &document = bench_.document;
    if (document.isBusy() || !bench_.selection.isCurrent() || located_)
        return;
    // A document opens where it was saved, which may be at any of its notes.
    if (std::exchange(justOpened_, false)) {
        const auto at = std::ranges::find(notes_, here(), [](const Note &note) {
            Place place = note.place;
            place.pane.clear();
            return place;
        });
        index_ = at == notes_.end() ? 0 : static_cast<int>(at - notes_.begin());
    }
    relocate();
    if (located_ && (!located_->missed.isEmpty() || !missed_.isEmpty())) {
        missed_ = located_->missed;
        // The note's step has gone or come back. Otherwise the selection has kept its place by itself.
        if (wasAtNote_)
            seeker_.seek(notes_[index_].place);
    }
    emit changed();
}

void Tour::takeNotes() {
    const std::vector<Note> old = std::exchange(notes_, bench_.document.notebook().notes());
    // After an undo too, show what has changed.
    const auto first = std::ranges::mismatch(old, notes_).in2 - notes_.begin();
    index_ = justOpened_ && bench_.document.undoStack().count() == 0
                 ? 0
                 : std::max(0, std::min(static_cast<int>(first), count() - 1));
    seeker_.cancel();
    relocate();
    missed_ = located_ ? located_->missed : QString();
    emit changed();
}

void Tour::go(int index) {
    if (index < 0 || index >= count())
        return;
    index_ = index;
    justOpened_ = false;
    missed_.clear();
    relocate();
    emit changed();
    emit wanted();
    seeker_.seek(notes_[index_].place);
    bringForward(bench_, notes_[index_].place);
}

Place Tour::here() const {
    Place place = placeOf(bench_.selection);
    place.view = bench_.viewName().toStdString();
    return place;
}

void Tour::add(Note note) {
    const int at = std::min(index_ + 1, count());
    bench_.document.notebook().edit(tr("Pin a note"), [&](std::vector<Note> &notes) {
        notes.insert(notes.begin() + at, std::move(note));
    });
    go(at);
}

void Tour::replace(const QString &description, Note note) {
    bench_.document.notebook().edit(description,
                                    [&](std::vector<Note> &notes) { notes.at(index_) = std::move(note); });
}

void Tour::move(int direction) {
    const int from = index_;
    bench_.document.notebook().edit(tr("Move a note"), [&](std::vector<Note> &notes) {
        std::swap(notes.at(from), notes.at(from + direction));
    });
    go(from + direction);
}

void Tour::remove() {
    bench_.document.notebook().edit(tr("Delete a note"),
                                    [&](std::vector<Note> &notes) { notes.erase(notes.begin() + index_); });
}

} // namespace irscope
