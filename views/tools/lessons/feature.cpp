/// Adds the notes, the tour through them and the Lessons menu to the window.
#include "views/shell/document_controller.h"
#include "views/shell/workbench.h"
#include "views/tools/lessons/lessons.h"
#include "views/tools/lessons/tour.h"
#include "views/tools/lessons/tour_actions.h"
#include "views/tools/lessons/tour_strip.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QMainWindow>
#include <QMenu>

namespace irscope {

void addLessons(Workbench &workbench) {
    auto *tour = new Tour(workbench);
    const auto *actions = new TourActions(workbench, *tour);
    // The strip is not a dock, since presentation mode hides docks. It goes above the stack of pages.
    auto *column =
        static_cast<QBoxLayout *>(static_cast<QMainWindow &>(workbench.frame()).centralWidget()->layout());
    column->insertWidget(column->count() - 1, new TourStrip(*tour, *actions, workbench.appearance));

    QMenu &help = workbench.menu(Workbench::Menu::Help);
    auto *menu = named("lessons", new QMenu(QObject::tr("&Lessons"), &help));
    help.insertMenu(help.actions().value(0), menu);
    for (const Lesson &lesson : lessons())
        menu->addAction(lesson.title, tour, [&workbench, &lesson] { openSaved(workbench, lesson.path); });
}

} // namespace irscope
