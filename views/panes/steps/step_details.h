/// The "This step" pane: the selected step's pass, unit, time, result, remarks and output.
#pragma once

#include "workspace/selection.h"

#include <QWidget>

class QTextBrowser;

namespace irscope {

class StepDetails : public QWidget {
public:
    /// Totals of the steps up to `last`. They are cached, since a running trace grows many times a second.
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
