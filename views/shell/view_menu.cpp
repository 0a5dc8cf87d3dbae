#include "views/shell/view_menu.h"

#include "views/shell/workbench.h"

#include <QAbstractScrollArea>
#include <QActionGroup>
#include <QApplication>
#include <QDockWidget>
#include <QMenu>
#include <QTabWidget>

namespace irscope {
namespace {

void addTabs(QMenu &menu, QTabWidget &tabs, const QList<QDockWidget *> &panes) {
    for (int i = 0; i < tabs.count(); ++i)
        menu.addAction(tabs.tabText(i), QKeySequence(QStringLiteral("Ctrl+%1").arg(i + 1)), &tabs,
                       [&tabs, i] {
                           tabs.setCurrentIndex(i);
                           tabs.currentWidget()->setFocus();
                       });
    QAction *swap = menu.addAction(QObject::tr("Swap Diff and Control flow"), Qt::Key_Space, &tabs, [&tabs] {
        const bool showsGraph = tabs.currentIndex() > int(ViewKind::Text);
        tabs.setCurrentIndex(int(showsGraph ? ViewKind::Text : ViewKind::ControlFlow));
    });
    swap->setShortcutContext(Qt::WidgetWithChildrenShortcut); // In the pass list, Space toggles a pass.
    tabs.addAction(swap);
    for (QDockWidget *pane : panes)
        if (pane->objectName() == "detailsPane")
            pane->addAction(swap);
}

void addThemes(QMenu &menu, Appearance &appearance) {
    auto *group = new QActionGroup(&menu);
    const std::array titles = {QObject::tr("&Light"), QObject::tr("&Dark"), QObject::tr("&High contrast")};
    for (std::size_t i = 0; i < titles.size(); ++i) {
        QAction *action = menu.addAction(
            titles[i], &appearance, [&appearance, i] { appearance.setTheme(Theme::named(Theme::names[i])); });
        action->setCheckable(true);
        group->addAction(action);
    }
    const auto checkCurrent = [group, &appearance] {
        group->actions().at(number(appearance.theme().kind))->setChecked(true);
    };
    QObject::connect(&appearance, &Appearance::changed, group, checkCurrent);
    checkCurrent();
}

/// Returns the widget to focus in a pane: its list or text area, else its first focusable widget.
QWidget *focusTargetOf(const QDockWidget &pane) {
    QList<QWidget *> widgets = pane.widget()->findChildren<QWidget *>();
    widgets.prepend(pane.widget());
    widgets.removeIf([&](const QWidget *widget) {
        return !(widget->focusPolicy() & Qt::TabFocus) || !widget->isEnabled() || !widget->isVisibleTo(&pane);
    });
    const auto list = std::ranges::find_if(
        widgets, [](QWidget *widget) { return qobject_cast<QAbstractScrollArea *>(widget) != nullptr; });
    return list != widgets.end() ? *list : widgets.value(0);
}

/// Cycles the focus through the current view and the open panes, including panes behind a tab.
void moveFocus(QTabWidget &tabs, const QList<QDockWidget *> &panes, int direction) {
    QList<QDockWidget *> stops = {nullptr};
    qsizetype current = 0;
    for (QDockWidget *pane : panes) {
        if (pane->isHidden() || !focusTargetOf(*pane))
            continue;
        if (pane->isAncestorOf(QApplication::focusWidget()))
            current = stops.size();
        stops << pane;
    }
    QDockWidget *pane = stops[(current + direction + stops.size()) % stops.size()];
    if (pane)
        pane->raise();
    (pane ? focusTargetOf(*pane) : tabs.currentWidget())->setFocus(Qt::TabFocusReason);
}

} // namespace

void addViewMenu(Workbench &workbench, QTabWidget &tabs, QWidget &timeline, const QList<QAction *> &moves) {
    QMenu &menu = workbench.menu(Workbench::Menu::View);
    Appearance &appearance = workbench.appearance;
    QWidget &window = workbench.frame();
    const QList<QDockWidget *> &panes = workbench.panes();
    addTabs(menu, tabs, panes);
    menu.addSeparator();
    menu.addAction(appearance.exactTextAction());
    QMenu *readable = menu.addMenu(QObject::tr("&Readable code"));
    readable->setToolTipsVisible(true);
    readable->addActions(appearance.readableActions());
    menu.addSeparator();
    menu.addAction(QObject::tr("&Larger text"), &appearance,
                   [&appearance] { appearance.setCodePixels(appearance.codePixels() + 1); })
        ->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu.addAction(QObject::tr("&Smaller text"), QKeySequence::ZoomOut, &appearance,
                   [&appearance] { appearance.setCodePixels(appearance.codePixels() - 1); });
    addThemes(*menu.addMenu(QObject::tr("&Theme")), appearance);
    addPresentation(workbench, timeline, moves);
    menu.addAction(QObject::tr("&Full screen"), Qt::Key_F11, &window,
                   [&window] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); });
    menu.addSeparator();
    menu.addAction(QObject::tr("&Next pane"), Qt::CTRL | Qt::Key_Tab, &tabs,
                   [&tabs, panes] { moveFocus(tabs, panes, 1); });
    menu.addAction(QObject::tr("Pre&vious pane"), Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, &tabs,
                   [&tabs, panes] { moveFocus(tabs, panes, -1); });
    menu.addSeparator();
    for (const QDockWidget *pane : panes)
        menu.addAction(pane->toggleViewAction());
}

} // namespace irscope
