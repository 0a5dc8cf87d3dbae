/// The commands of the tour, which the menus and the strip share.
#pragma once

#include <QObject>

class QAction;
class QMenu;

namespace irscope {

class Tour;
class Workbench;

class TourActions : public QObject {
    Q_OBJECT

public:
    TourActions(Workbench &workbench, Tour &tour);

    QAction *previous = nullptr;
    QAction *next = nullptr;
    QAction *back = nullptr;  ///< To the place of the note on show.
    QAction *shown = nullptr; ///< Checked unless the user has put the strip away.
    QMenu *menu = nullptr;    ///< All that changes notes.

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
