/// The "This step" pane: what ran, on what, for how long, and what it said.
#pragma once

#include "workspace/selection.h"

#include <QWidget>

class QTextBrowser;

namespace irscope {

class StepDetails : public QWidget {
    Q_OBJECT

public:
    /// Over the steps up to `last`. They are kept, since a run that is going on grows many times a second.
    struct Sums {
        StepIndex last = StepIndex::Input;
        int changed = 0;
        double microseconds = 0;
    };

    /// `actions` act on the selected step, and become buttons.
    StepDetails(const Document &document, Selection &selection, const QList<QAction *> &actions);

private:
    void refresh();

    const Document &document_;
    Selection &selection_;
    QTextBrowser *text_;
    Sums sums_;
};

} // namespace irscope
