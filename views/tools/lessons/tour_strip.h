/// The strip above the views that shows the current note, with Previous and Next buttons.
#pragma once

#include <QWidget>

class QLabel;
class QMenu;
class QTextEdit;
class QToolButton;

namespace irscope {

class Appearance;
class Tour;
class TourActions;

class TourStrip : public QWidget {
public:
    TourStrip(Tour &tour, const TourActions &actions, const Appearance &appearance);

protected:
    bool eventFilter(QObject *, QEvent *event) override;

private:
    void refresh();
    void restyle();
    void write();
    void fit();
    void listNotes(QMenu &menu);

    Tour &tour_;
    const TourActions &actions_;
    const Appearance &appearance_;
    QToolButton *counter_;
    QLabel *title_;
    QToolButton *back_;
    QTextEdit *text_;
    std::pair<std::string, QString> written_; ///< The note text and bookmark mismatch that are shown.
};

} // namespace irscope
