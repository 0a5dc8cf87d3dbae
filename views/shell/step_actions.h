/// The actions that move between steps or act on the selected one.
#pragma once

#include "views/panes/steps/step_model.h"

#include <QAction>

namespace irscope {

class StepActions : public QObject {
    Q_OBJECT

public:
    StepActions(Document &document, Selection &selection, StepModel &model, const Appearance &appearance);

    /// First, previous, next, and the whole run. Their keys work in the widgets that they are added to.
    QList<QAction *> moves;
    QAction *skip = new QAction(this);
    QAction *pin = new QAction(this);

signals:
    void failed(const QString &message);

private:
    void update();

    const Document &document_;
    Selection &selection_;
};

} // namespace irscope
