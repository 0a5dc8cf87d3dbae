/// The QActions that navigate between steps, skip the selected step, or compare from it.
#pragma once

#include "views/panes/passes/listed_steps.h"

#include <QAction>

namespace irscope {

class StepActions : public QObject {
    Q_OBJECT

public:
    StepActions(Document &document, Selection &selection, ListedSteps &steps);

    /// Go to the input, previous step, next step and whole run. Their keys work in the whole window.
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
