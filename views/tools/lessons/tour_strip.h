/// The strip above the views that shows the current note and its exercise, with Previous and Next buttons.
#pragma once

#include <QWidget>

#include <vector>

class QLabel;
class QMenu;
class QPushButton;
class QToolButton;

namespace irscope {

class Appearance;
class NoteText;
class Tour;
class TourActions;

class TourStrip : public QWidget {
public:
    TourStrip(Tour &tour, const TourActions &actions, const Appearance &appearance);

private:
    void refresh();
    void restyle();
    void showChoices();
    void showFeedback();
    void listNotes(QMenu &menu);

    Tour &tour_;
    const TourActions &actions_;
    const Appearance &appearance_;
    QToolButton *counter_;
    QLabel *title_;
    QToolButton *back_;
    QToolButton *restart_;
    NoteText *text_;
    QWidget *question_;
    std::vector<QPushButton *> choices_;
    NoteText *feedback_;
};

} // namespace irscope
