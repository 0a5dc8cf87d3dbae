#include "views/widgets/arrow_keys.h"

#include <QKeyEvent>
#include <QWidget>

namespace irscope {
namespace {

class ArrowKeyFilter : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject *watched, QEvent *event) override {
        if (event->type() != QEvent::ShortcutOverride || !static_cast<QWidget *>(watched)->hasFocus())
            return false;
        const auto *press = static_cast<QKeyEvent *>(event);
        const bool isKept =
            (press->modifiers() & ~Qt::KeypadModifier) == Qt::NoModifier &&
            QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_Home, Qt::Key_End}.contains(press->key());
        if (isKept)
            event->accept();
        return isKept;
    }
};

} // namespace

void keepArrowKeys(QWidget &widget) {
    widget.installEventFilter(new ArrowKeyFilter(&widget));
}

} // namespace irscope
