/// The Steps pane: lists the steps of the selected function and lets the user select one.
#pragma once

#include <QWidget>

namespace irscope {

class Selection;
class StepModel;

class StepList : public QWidget {
public:
    /// `actions` act on the selected step, and make up the context menu.
    StepList(Selection &selection, StepModel &model, const QList<QAction *> &actions);
};

} // namespace irscope
