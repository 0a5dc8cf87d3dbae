/// The top of the inspector: the selected step's pass, unit, time, result, remarks and short output.
#pragma once

#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QWidget>

class QTextBrowser;

namespace irscope {

class StepDetails : public QWidget {
    Q_OBJECT

public:
    /// Totals of the steps up to `last`. They are cached, since a running trace grows many times a second.
    struct Sums {
        StepIndex last = StepIndex::Input;
        int changed = 0;
        double microseconds = 0;
    };

    /// `actions` act on the selected step, and become buttons.
    StepDetails(const Document &document, Selection &selection, const Appearance &appearance,
                const QList<QAction *> &actions);

    /// Returns true if the output is short enough to be shown here. Longer output gets a link.
    [[nodiscard]] static bool holds(std::string_view output);
    /// Returns what a step printed, with short names unless they are off.
    [[nodiscard]] static QString textOf(std::string_view output, const Appearance &appearance);

signals:
    void outputRequested();

private:
    void refresh();

    const Document &document_;
    Selection &selection_;
    const Appearance &appearance_;
    QTextBrowser *text_;
    Sums sums_;
};

} // namespace irscope
