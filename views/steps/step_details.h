/// The "This step" pane: what ran, on what, for how long, and what it said.
#pragma once

#include "document/selection.h"

#include <QWidget>

class QTextBrowser;

namespace irscope {

class StepDetails : public QWidget {
    Q_OBJECT

public:
    /// `actions` act on the selected step, and become buttons.
    StepDetails(const Document &document, Selection &selection, const QList<QAction *> &actions);

private:
    void refresh();

    const Document &document_;
    Selection &selection_;
    QTextBrowser *text_;
};

} // namespace irscope
