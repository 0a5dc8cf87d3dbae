#include "views/tools/lessons/tour_actions.h"

#include "views/shell/workbench.h"
#include "views/tools/lessons/lessons.h"
#include "views/tools/lessons/note_dialog.h"
#include "views/tools/lessons/tour.h"
#include "views/widgets/widgets.h"

#include <QMenu>

namespace irscope {

TourActions::TourActions(Workbench &workbench, Tour &tour)
    : QObject(&tour), workbench_(workbench), tour_(tour) {
    const auto add = [this](QMenu &to, const char *name, const QString &text, const QList<QKeySequence> &keys,
                            auto act) {
        QAction *action = named(name, to.addAction(text, this, act));
        action->setShortcuts(keys);
        if (!keys.isEmpty())
            action->setToolTip(QStringLiteral("%1 (%2)").arg(
                action->toolTip(), keys.first().toString(QKeySequence::NativeText)));
        return action;
    };
    QMenu &step = workbench.menu(Workbench::Menu::Step);
    step.addSeparator();
    // A presenter's remote sends Page Up and Page Down.
    previous = add(step, "previousNote", tr("Previous note"), {Qt::Key_PageUp, Qt::ALT | Qt::Key_Left},
                   [&tour] { tour.go(tour.index() - 1); });
    next = add(step, "nextNote", tr("Next note"), {Qt::Key_PageDown, Qt::ALT | Qt::Key_Right},
               [&tour] { tour.advance(); });
    back = add(step, "backToNote", tr("Go to the note's place"), {Qt::ALT | Qt::Key_Home},
               [&tour] { tour.go(tour.index()); });
    restart = add(step, "restartExperiment", tr("Start the experiment again"), {},
                  [&tour] { tour.restartExperiment(); });
    restart->setIconText(tr("Start again"));
    previous->setIconText(tr("Previous"));
    back->setIconText(tr("Show me"));

    workbench.menu(Workbench::Menu::Edit).addSeparator();
    menu = workbench.menu(Workbench::Menu::Edit).addMenu(tr("&Notes"));
    pin_ = add(*menu, "pinNote", tr("&Pin a note here…"), {Qt::CTRL | Qt::Key_N}, [this] { pin(); });
    edit_ = add(*menu, "editNote", tr("&Edit this note…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_N},
                [this] { edit(); });
    repin_ = add(*menu, "repinNote", tr("Pin this note &here instead"), {}, [this] { repin(); });
    earlier_ = add(*menu, "noteEarlier", tr("Move this note e&arlier"), {}, [&tour] { tour.move(-1); });
    later_ = add(*menu, "noteLater", tr("Move this note &later"), {}, [&tour] { tour.move(1); });
    remove_ = add(*menu, "deleteNote", tr("&Delete this note"), {}, [&tour] { tour.remove(); });
    menu->addSeparator();
    shown = add(*menu, "showNotes", tr("&Show the notes"), {Qt::CTRL | Qt::ALT | Qt::Key_N}, [] {});
    shown->setCheckable(true);
    shown->setChecked(true);

    connect(shown, &QAction::toggled, this, &TourActions::update);
    connect(&tour, &Tour::changed, this, &TourActions::update);
    connect(&tour, &Tour::showRequested, this, [this] { shown->setChecked(true); });
    update();
}

void TourActions::pin() {
    auto *dialog = new NoteDialog(workbench_, tr("Pin a note"), {.bookmark = tour_.here()});
    connect(dialog, &QDialog::accepted, this, [this, dialog] { tour_.add(dialog->note()); });
    dialog->open();
}

void TourActions::edit() {
    auto *dialog = new NoteDialog(workbench_, tr("Edit the note"), tour_.notes().at(tour_.index()));
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { tour_.replace(tr("Edit a note"), dialog->note()); });
    dialog->open();
}

void TourActions::repin() {
    Note note = tour_.notes().at(tour_.index());
    std::string pane = std::move(note.bookmark.pane);
    note.bookmark = tour_.here();
    note.bookmark.pane = std::move(pane);
    tour_.replace(tr("Pin a note elsewhere"), std::move(note));
}

void TourActions::update() {
    // While the strip is hidden, disable the actions so that the views get Page Up and Page Down.
    const bool playing = tour_.count() > 0 && shown->isChecked();
    const bool canBookmark = workbench_.selection.trace().hasInput();
    for (QAction *action : {previous, earlier_})
        action->setEnabled(playing && tour_.index() > 0);
    const bool isLast = tour_.index() + 1 >= tour_.count();
    const Lesson *lesson = isLast ? tour_.nextLesson() : nullptr;
    later_->setEnabled(playing && !isLast);
    next->setEnabled(playing && (!isLast || lesson || tour_.awaitsAnswer()));
    next->setIconText(tour_.awaitsAnswer() ? tr("Show the answer") : lesson ? tr("Next lesson") : tr("Next"));
    restart->setEnabled(playing && tour_.hasChanges());
    for (QAction *action : {back, edit_, remove_})
        action->setEnabled(playing);
    pin_->setEnabled(canBookmark);
    repin_->setEnabled(playing && canBookmark);
    shown->setEnabled(tour_.count() > 0);
}

} // namespace irscope
