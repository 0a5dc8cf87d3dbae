/// The QActions that navigate between steps, skip the selected step, or compare from it.
#pragma once

#include "views/panes/steps/step_model.h"

#include <QAction>

namespace irscope {

class StepActions : public QObject {
    Q_OBJECT

public:
    StepActions(Document &document, Selection &selection, StepModel &model, const Appearance &appearance);

    /// Go to the input, previous step, next step and whole run. Add them to a widget to enable their keys.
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
