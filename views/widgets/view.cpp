#include "views/widgets/view.h"

#include <QAction>
#include <QSettings>

namespace irscope {

View::View(Selection &selection) : selection_(selection) {
    connect(&selection, &Selection::locationChanged, this, &View::invalidate);
}

void View::invalidate() {
    stale_ = !isVisible();
    if (!stale_)
        refresh();
}

QAction *View::makeOption(const char *name, const QString &text, const QString &tip, bool initially) {
    auto *action = new QAction(text, this);
    const QString key = QStringLiteral("views/") + name;
    action->setObjectName(name);
    action->setToolTip(tip);
    action->setCheckable(true);
    action->setChecked(QSettings().value(key, initially).toBool());
    connect(action, &QAction::toggled, this, [this, key](bool checked) {
        QSettings().setValue(key, checked);
        invalidate();
    });
    return action;
}

void View::showEvent(QShowEvent *) {
    if (std::exchange(stale_, false))
        refresh();
}

} // namespace irscope
