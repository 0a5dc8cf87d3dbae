/// Small widgets and conversions that several views need.
#pragma once

#include "model/trace.h"

#include <QPoint>
#include <QString>

class QAction;
class QKeyEvent;
class QLabel;
class QTableView;
class QToolButton;
class QWidget;

namespace irscope {

/// A label that never takes its text for HTML, and that shrinks rather than widen its window.
[[nodiscard]] QLabel *plainLabel(const QString &text = {});

/// Qt guesses whether a tooltip is HTML. This leaves it nothing to guess.
[[nodiscard]] QString plainTooltip(const QString &text);

/// A flat button for an action. It takes no focus from a click, so that the keys stay with the view.
[[nodiscard]] QToolButton *buttonFor(QAction *action);

/// Makes a table look and select like a list, with one column that takes the spare width.
void styleAsList(QTableView &table, int wideColumn);

/// Ctrl with an arrow key moves the selection within a view. Gives that way; null for any other key.
[[nodiscard]] QPoint arrowDirectionOf(const QKeyEvent &event);

/// One of `count` places on from `current`, stopping at the ends. From -1, which is none, the first or the
/// last.
[[nodiscard]] int moveIndex(int current, int direction, int count);

/// Demangled where it can be; "[module]" for no function.
[[nodiscard]] QString functionTitle(const Trace &trace, ValueId function, StepIndex step);

/// "the input", or "step 12 (sroa)".
[[nodiscard]] QString stepTitle(const Trace &trace, StepIndex step);

/// The instructions in a function after a step; for no function, in the module.
[[nodiscard]] int sizeAt(const Trace &trace, ValueId function, StepIndex step);

/// With its sign, and a true minus.
[[nodiscard]] QString signedNumber(int number);

} // namespace irscope
