#include "views/shell/panes.h"

#include "views/panes/inspector/inspector.h"
#include "views/panes/passes/pass_pane.h"
#include "views/shell/saved_layout.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QDockWidget>
#include <QMainWindow>

namespace irscope {

Panes::Panes(QMainWindow &window, PassPane &passes, Inspector &inspector)
    : QObject(&window), window_(window), passes_(passes), inspector_(inspector) {
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    addDock("stepsPane", tr("Passes"), Qt::LeftDockWidgetArea, &passes)
        ->toggleViewAction()
        ->setIcon(icon("passes"));
    addDock("detailsPane", tr("Inspector"), Qt::RightDockWidgetArea, &inspector)
        ->toggleViewAction()
        ->setIcon(icon("inspector"));
    for (QDockWidget *side : std::as_const(docks_)) {
        side->setTitleBarWidget(new QWidget); // The toolbar has buttons that close them.
        side->toggleViewAction()->setIconVisibleInMenu(false);
    }
    connect(&inspector, &Inspector::widthRequested, this, &Panes::widenInspector);
}

QDockWidget *Panes::addDock(const char *name, const QString &title, Qt::DockWidgetArea area,
                            QWidget *content) {
    QDockWidget *dock = named(name, docks_.emplace_back(new QDockWidget(title, &window_)));
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setWidget(content);
    window_.addDockWidget(area, dock);
    return dock;
}

void Panes::addBelow(const char *name, const QString &title, QWidget *content) {
    QDockWidget *dock = addDock(name, title, Qt::BottomDockWidgetArea, content);
    if (QDockWidget *first = docks_[2]; first != dock)
        window_.tabifyDockWidget(first, dock);
    dock->hide();
    connect(dock->toggleViewAction(), &QAction::triggered, dock, &QWidget::raise);
}

QList<std::pair<QString, QString>> Panes::titles() const {
    QList<std::pair<QString, QString>> titles;
    for (const QDockWidget *dock : docks_)
        titles.emplace_back(dock->objectName(), dock->windowTitle());
    titles.insert(1, {"pipelinePane", tr("All passes")});
    return titles + inspector_.pageTitles();
}

void Panes::show(const QString &name) {
    const auto found = std::ranges::find(docks_, name, &QObject::objectName);
    QDockWidget *dock = found == docks_.end() ? nullptr : *found;
    if (name == "pipelinePane" || name == "functionsPane")
        dock = &passesDock();
    else if (inspector_.showPage(name))
        dock = &inspectorDock();
    if (name == "pipelinePane" || name == "stepsPane")
        passes_.setMode(name == "pipelinePane" ? PassPane::Mode::All : PassPane::Mode::Changes);
    if (dock) {
        dock->show();
        dock->raise();
    }
}

void Panes::hideUntilInput() {
    for (QDockWidget *dock : std::as_const(docks_)) {
        if (!dock->isHidden() || !dock->testAttribute(Qt::WA_WState_ExplicitShowHide))
            awaitingInput_ << dock;
        else
            awaitingInput_.removeAll(dock);
        dock->hide();
        dock->toggleViewAction()->setEnabled(false);
    }
}

void Panes::showForInput(bool restores) {
    if (passesDock().toggleViewAction()->isEnabled())
        return;
    for (QDockWidget *dock : std::as_const(docks_))
        dock->toggleViewAction()->setEnabled(true);
    for (QDockWidget *dock : std::exchange(awaitingInput_, {}))
        dock->show();
    if (restores && restorePanes(window_))
        return;
    // Together they leave the code 70% of a window that is 1440 pixels wide, and more of a wider one.
    const int spare = std::max(window_.width() - 1440, 0) / 8;
    window_.resizeDocks({&passesDock(), &inspectorDock()}, {228 + spare, 198 + spare}, Qt::Horizontal);
}

void Panes::widenInspector(int pixels) {
    QDockWidget &dock = inspectorDock();
    if (pixels == 0 && !usualWidth_)
        return;
    const int usual = usualWidth_.value_or(dock.width());
    usualWidth_ = pixels == 0 ? std::nullopt : std::optional(usual);
    const int width = pixels == 0 ? usual : std::max(dock.width(), std::min(pixels, window_.width() * 2 / 5));
    window_.resizeDocks({&dock}, {width}, Qt::Horizontal);
}

} // namespace irscope
