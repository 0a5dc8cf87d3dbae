/// Small widgets and conversions that several views need.
#pragma once

#include "model/trace.h"

#include <QMargins>
#include <QPoint>
#include <QString>

#include <functional>

class QAction;
class QBoxLayout;
class QColor;
class QKeyEvent;
class QKeySequence;
class QLabel;
class QLayout;
class QObject;
class QTableView;
class QToolButton;
class QWidget;

namespace irscope {

/// Creates a label that never interprets its text as HTML, and that shrinks rather than widen its window.
[[nodiscard]] QLabel *plainLabel(const QString &text = {});

/// Escapes plain text for a tooltip, since Qt would otherwise guess whether it is HTML.
[[nodiscard]] QString plainTooltip(const QString &text);

/// Escapes plain text for a menu item or a button, where "&" would otherwise mark a mnemonic.
[[nodiscard]] QString plainMenuText(QString text);

/// Returns the text, or its first `longest` characters and an ellipsis.
[[nodiscard]] QString withEllipsis(const QString &text, qsizetype longest);

/// Returns a link that is not underlined, for a QTextBrowser.
[[nodiscard]] QString linkHtml(const QString &url, const QString &html, const QColor &colour);

/// Creates an action, with the name by which tests find it.
[[nodiscard]] QAction *makeAction(QObject &parent, const char *name, const QString &text,
                                  const QKeySequence &keys);

/// Makes a key call `act` while the widget has the focus.
void addWidgetShortcut(QWidget &widget, const QString &text, Qt::Key key, std::function<void()> act);

/// Creates a flat button for an action. A click does not take the keyboard focus from the view.
[[nodiscard]] QToolButton *buttonFor(QAction *action);

/// Creates a checkable action whose state is saved in QSettings under `name`.
[[nodiscard]] QAction *makeSavedOption(QObject &parent, const char *name, const QString &text,
                                       const QString &tip, bool initially);

/// Sets the name by which tests find a widget, and the name that a screen reader says.
void setNames(QWidget &widget, const char *objectName, const QString &accessibleName);

/// Makes a new dialog or menu delete itself when it closes, and returns it.
template <class Widget>
[[nodiscard]] Widget *deletedOnClose(Widget *widget) {
    widget->setAttribute(Qt::WA_DeleteOnClose);
    return widget;
}

/// Sets the name by which tests find a new widget or action, and returns it.
template <class Object>
[[nodiscard]] Object *named(const char *objectName, Object *object) {
    object->setObjectName(objectName);
    return object;
}

/// A widget with its stretch factor, or a nested layout.
struct BoxItem {
    BoxItem(QWidget *widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    BoxItem(QLayout *layout) : layout(layout) {}
    QWidget *widget = nullptr;
    QLayout *layout = nullptr;
    int stretch = 0;
};

/// These create a row or a column of items. With a `parent`, it becomes that widget's layout.
QBoxLayout *hbox(std::initializer_list<BoxItem> items, QWidget *parent = nullptr);
QBoxLayout *vbox(std::initializer_list<BoxItem> items, QWidget *parent = nullptr);
/// Lays out a pane in a column with narrow margins.
void layOutPane(QWidget &pane, std::initializer_list<BoxItem> items, int spacing = 2,
                QMargins margins = {2, 0, 2, 2});

/// Makes a table look and select like a list, with one column that takes the spare width.
void styleAsList(QTableView &table, int wideColumn);

/// Returns the direction of Ctrl with an arrow key, which moves the selection; (0, 0) for other keys.
[[nodiscard]] QPoint arrowDirectionOf(const QKeyEvent &event);

/// Returns `current + direction`, clamped to [0, count). From -1 (none), returns the first or last index.
[[nodiscard]] int moveIndex(int current, int direction, int count);

/// Returns the name of a step's pass, as views show it.
[[nodiscard]] QString passTitle(const Trace &trace, StepIndex step);

/// Returns text such as "the input" or "step 12 (sroa)".
[[nodiscard]] QString stepTitle(const Trace &trace, StepIndex step);

/// Returns the instruction count of a function after a step, or of the module for None.
[[nodiscard]] int sizeAt(const Trace &trace, ValueId function, StepIndex step);

/// Formats a number with its sign: "+", "−" (U+2212) or "±".
[[nodiscard]] QString signedNumber(int number);

} // namespace irscope
