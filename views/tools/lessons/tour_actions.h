/// The actions that navigate and edit notes, shared by the menus and the TourStrip.
#pragma once

#include <QObject>

class QAction;
class QMenu;

namespace irscope {

class Tour;
class Workbench;

class TourActions : public QObject {
public:
    TourActions(Workbench &workbench, Tour &tour);

    QAction *previous = nullptr;
    QAction *next = nullptr;
    QAction *back = nullptr;    ///< Goes to the current note's bookmark.
    QAction *restart = nullptr; ///< Undoes the changes of the current experiment.
    QAction *shown = nullptr;   ///< Checked unless the user has hidden the strip.
    QMenu *menu = nullptr;      ///< The actions that edit notes.

private:
    void pin();
    void edit();
    void repin();
    void update();

    Workbench &workbench_;
    Tour &tour_;
    QAction *pin_ = nullptr;
    QAction *edit_ = nullptr;
    QAction *repin_ = nullptr;
    QAction *earlier_ = nullptr;
    QAction *later_ = nullptr;
    QAction *remove_ = nullptr;
};

} // namespace irscope
