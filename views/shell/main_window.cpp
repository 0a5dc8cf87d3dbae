#include "views/shell/main_window.h"

#include "document/protected_files.h"
#include "views/panes/functions/function_list.h"
#include "views/panes/pipeline/pipeline_pane.h"
#include "views/panes/steps/step_details.h"
#include "views/panes/steps/step_list.h"
#include "views/panes/steps/timeline.h"
#include "views/shell/banner.h"
#include "views/shell/document_controller.h"
#include "views/shell/features.h"
#include "views/shell/location_bar.h"
#include "views/shell/run_controls.h"
#include "views/shell/run_status.h"
#include "views/shell/saved_layout.h"
#include "views/shell/view_menu.h"
#include "views/shell/welcome.h"
#include "views/tools/compare/baseline_controller.h"
#include "views/widgets/view.h"
#include "views/widgets/widgets.h"
#include "workspace/input_protection.h"

#include <QDialog>
#include <QDockWidget>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolBar>

// Outside any namespace, as Qt requires.
static void loadResources() {
    Q_INIT_RESOURCE(examples);
}

namespace irscope {

#define DECLARE_VIEW(kind, name, title) View *make##kind##View(Workbench &workbench);
IRSCOPE_VIEWS(DECLARE_VIEW)
#define DECLARE_FEATURE(feature) void feature(Workbench &workbench);
IRSCOPE_FEATURES(DECLARE_FEATURE)

MainWindow::MainWindow() {
    loadResources();
    setAcceptDrops(true);
    resize(1500, 920);
    makeCentre();
    makePanes();
    makeMenus();
    baselines_ = new BaselineController(*this);
    documents_ = new DocumentController(*this, *baselines_);
#define ADD_FEATURE(feature) feature(*this);
    IRSCOPE_FEATURES(ADD_FEATURE)
    menu(Menu::File).addSeparator();
    menu(Menu::File).addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    addViewMenu(*this, *tabs_, *timeline_, stepActions_.moves);
    showDocument();
    document.watch();
    protectInputs(document);
    connect(documents_, &DocumentController::changed, this,
            [this, files = std::make_shared<ProtectedFiles>()] { files->set({}, documents_->file()); });
    document.checkpointSeconds = 2;
    connect(&document, &Document::opened, this, &MainWindow::showDocument);
    wanted_.emplace(document, selection);
    connect(&opener_, &Opener::failed, this, &MainWindow::showError);
    connect(&opener_, &Opener::exampleOpened, this, [this](const Opener::Example &example) {
        showView(example.view);
        if (!example.pass.empty())
            wanted_->start([this, pass = example.pass] { return selectFirstStepOf(pass); });
    });
    connect(&exporter_, &Exporter::failed, this, &MainWindow::showError);
    connect(&exporter_, &Exporter::warningRaised, this, &MainWindow::showWarning);
    connect(&exporter_, &Exporter::done, this, &MainWindow::showStatus);
    connect(pipeline_, &PipelinePane::warningRequested, this, &MainWindow::showWarning);
    connect(pipeline_, &PipelinePane::statusMessageRequested, this, &MainWindow::showStatus);
    connect(&document, &Document::editRefused, this, &MainWindow::showWarning);
    connect(&stepActions_, &StepActions::failed, this, &MainWindow::showError);
}

// Deletes the widgets first, because they refer to members that would otherwise be destroyed before them.
MainWindow::~MainWindow() {
    qDeleteAll(findChildren<QDialog *>(Qt::FindDirectChildrenOnly));
    delete centralWidget();
    qDeleteAll(docks_);
    qDeleteAll(findChildren<QToolBar *>(Qt::FindDirectChildrenOnly));
}

void MainWindow::makeCentre() {
    tabs_ = new QTabWidget;
    tabs_->setDocumentMode(true);
    tabs_->setFocusPolicy(Qt::NoFocus);
#define ADD_VIEW(kind, name, title) addView(make##kind##View(*this), name, tr(title));
    IRSCOPE_VIEWS(ADD_VIEW)
    connect(tabs_, &QTabWidget::currentChanged, this, [this] { currentView().setFocus(); });

    const auto column = [](std::initializer_list<BoxItem> widgets) {
        auto *box = new QWidget;
        layOutPane(*box, widgets, 0, {});
        return box;
    };
    pages_ = new QStackedWidget;
    pages_->addWidget(new Welcome(opener_, *this));
    timeline_ = new Timeline(selection, steps_, appearance);
    pages_->addWidget(column({new LocationBar(selection, appearance), {tabs_, 1}, timeline_}));
    banner_ = new Banner(appearance);
    setCentralWidget(column({banner_, {pages_, 1}}));
    centralWidget()->addActions(stepActions_.moves);
}

void MainWindow::addView(View *view, const char *name, const QString &title) {
    view->setObjectName(name);
    tabs_->addTab(view, title);
    connect(view, &View::failed, this, &MainWindow::showError);
    connect(view, &View::showTextRequested, this, [this] { showView("text"); });
}

QDockWidget *MainWindow::dock(const char *name, const QString &title, Qt::DockWidgetArea area,
                              QWidget *content) {
    QDockWidget *pane = named(name, docks_.emplace_back(new QDockWidget(title, this)));
    pane->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    pane->setWidget(content);
    addDockWidget(area, pane);
    return pane;
}

QAction *MainWindow::addPane(const char *name, const QString &title, DockArea area, QWidget *content,
                             const QString &command, const QKeySequence &keys) {
    QDockWidget *pane = dock(
        name, title, area == DockArea::Side ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea, content);
    const auto sibling = std::ranges::find(docks_, Qt::BottomDockWidgetArea,
                                           [this](QDockWidget *other) { return dockWidgetArea(other); });
    if (QDockWidget *first = area == DockArea::Side ? docks_[3] : *sibling; first != pane)
        tabifyDockWidget(first, pane);
    pane->hide();
    connect(pane->toggleViewAction(), &QAction::triggered, pane, &QWidget::raise);
    QAction *show = menu(Menu::Investigate).addAction(command, keys, pane, [this, name] { showPane(name); });
    requireInput(show);
    return show;
}

QString MainWindow::viewName() const {
    return currentView().objectName();
}

void MainWindow::showPane(const QString &name) {
    if (const auto pane = std::ranges::find(docks_, name, &QObject::objectName); pane != docks_.end()) {
        (*pane)->show();
        (*pane)->raise();
    }
}

void MainWindow::requireInput(QAction *action, std::optional<Capability> needed) {
    action->setEnabled(false);
    const auto whyNot = [this, needed] { return needed ? document.whyNot(*needed) : QString(); };
    const auto update = [action, whyNot, tip = action->toolTip()] {
        const QString why = whyNot();
        action->setEnabled(why.isEmpty());
        action->setToolTip(why.isEmpty() ? tip : why);
        action->setStatusTip(why);
    };
    connect(&document, &Document::opened, action, update);
    // A watched file can become a log, or stop being one.
    connect(&document, &Document::settingsChanged, action, [whyNot, update, why = QString()]() mutable {
        if (std::exchange(why, whyNot()) != whyNot())
            update();
    });
}

void MainWindow::makePanes() {
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    const QList<QAction *> onStep = {stepActions_.skip, stepActions_.pin};
    pipeline_ = new PipelinePane(document, selection);
    dock("pipelinePane", tr("Pipeline"), Qt::LeftDockWidgetArea, pipeline_);
    dock("functionsPane", tr("Functions"), Qt::LeftDockWidgetArea, new FunctionList(selection, appearance));
    dock("stepsPane", tr("Steps"), Qt::RightDockWidgetArea, new StepList(selection, steps_, onStep))
        ->addActions(stepActions_.moves);
    dock("detailsPane", tr("This step"), Qt::RightDockWidgetArea,
         new StepDetails(document, selection, onStep))
        ->addActions(stepActions_.moves);
}

void MainWindow::makeMenus() {
    for (const QString &title : {tr("&File"), tr("&Edit"), tr("&Pipeline"), tr("&Step"), tr("&Investigate"),
                                 tr("&View"), tr("&Help")})
        menus_ << menuBar()->addMenu(title);
    QMenu *file = &menu(Menu::File);
    opener_.addTo(*file);
    file->addSeparator();
    requireInput(file->addAction(tr("Re&load"), QKeySequence::Refresh, &document, &Document::reload));
    QAction *exportModule =
        file->addAction(tr("E&xport…"), Qt::CTRL | Qt::Key_E, &exporter_, &Exporter::askForFile);
    requireInput(exportModule, Capability::Export);
    exporter_.reflects->setObjectName("reflect");
    file->addAction(exporter_.reflects);

    QMenu *edit = &menu(Menu::Edit);
    edit->addActions(
        {document.undoStack().createUndoAction(edit), document.undoStack().createRedoAction(edit)});
    edit->actions()[0]->setShortcuts(QKeySequence::Undo);
    edit->actions()[1]->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    edit->addSeparator();
    requireInput(
        edit->addAction(tr("&Find"), QKeySequence::Find, this, [this] { currentView().startFind(); }));
    requireInput(edit->addAction(tr("Find f&unction"), Qt::CTRL | Qt::Key_P, this, [this] {
        docks_[1]->show();
        docks_[1]->widget()->setFocus();
    }));

    QMenu *pipeline = &menu(Menu::Pipeline);
    pipeline->addActions(pipeline_->editActions());
    pipeline->addSeparator();
    QMenu *step = &menu(Menu::Step);
    step->addActions(stepActions_.moves);
    step->addSeparator();
    step->addActions({stepActions_.skip, stepActions_.pin});

    QToolBar *bar = named("toolbar", addToolBar(tr("Toolbar")));
    bar->setMovable(false);
    bar->setIconSize({14, 14});
    bar->addActions({file->actions().front(), exportModule});
    bar->addSeparator();
    new RunControls(document, *bar, *pipeline);
    bar->addSeparator();
    bar->addActions(stepActions_.moves);
    auto *status = new RunStatus(document, selection, *banner_);
    bar->addWidget(status);
    connect(&exporter_, &Exporter::started, status, &RunStatus::follow);
    statusBar()->hide();
    connect(statusBar(), &QStatusBar::messageChanged, this,
            [this](const QString &text) { statusBar()->setVisible(!text.isEmpty()); });
}

void MainWindow::showDocument() {
    const bool isOpen = document.isOpen();
    pages_->setCurrentIndex(isOpen);
    if (!isOpen) {
        awaitingInput_ = docks_;
        awaitingInput_.removeIf([](const QDockWidget *pane) {
            return pane->isHidden() && pane->testAttribute(Qt::WA_WState_ExplicitShowHide);
        });
    }
    for (QDockWidget *pane : std::as_const(awaitingInput_))
        pane->setVisible(isOpen);
    if (!isOpen)
        return;
    if (!std::exchange(awaitingInput_, {}).isEmpty() && !(remembersLayout_ && restorePanes(*this))) {
        resizeDocks({docks_[0], docks_[3]}, {290, 270}, Qt::Horizontal);
        resizeDocks(docks_.first(4), {560, 300, 560, 300}, Qt::Vertical);
    }
    currentView().setFocus();
}

void MainWindow::open(const RunOptions &options, std::function<void()> opened) {
    documents_->open(options, [this, options, opened = std::move(opened)] {
        protectWhileOpen(document, options);
        wanted_->start([this, step = options.step, function = options.function]() mutable {
            return selectWanted(step, function);
        });
        if (opened)
            opened();
    });
}

bool MainWindow::selectFirstStepOf(const std::string &pass) {
    const Trace &trace = selection.trace();
    for (StepIndex index{1}; selection.isCurrent() && index <= selection.reached(); index = next(index))
        if (trace[trace[index].start.pass] == pass) {
            selection.reveal(index);
            return true;
        }
    return false;
}

bool MainWindow::selectWanted(std::optional<std::uint32_t> &step,
                              const std::optional<std::string> &function) {
    const bool ended = !document.isBusy();
    const bool skipsPending = !ended && !document.run()->isRunning();
    const bool isBeyond = step > number(selection.reached());
    if (!selection.isCurrent() || skipsPending || (!ended && isBeyond))
        return false;
    if (isBeyond && !document.failure())
        showError(QString::fromStdString(noSuchStep(StepIndex{*step}, selection.reached()).message));
    else if (step)
        selection.reveal(StepIndex{*step});
    step.reset();
    if (!function)
        return true;
    const Result<ValueId> found = selection.trace().findFunction(*function, selection.step());
    if (found)
        selection.setFunction(*found);
    else if (ended)
        showError(QString::fromStdString(found.failure().message));
    return found || ended;
}

void MainWindow::showView(const QString &name) {
    for (int i = 0; i < tabs_->count(); ++i)
        if (tabs_->widget(i)->objectName() == name)
            tabs_->setCurrentIndex(i);
}

View &MainWindow::view(ViewKind kind) const {
    return *static_cast<View *>(tabs_->widget(number(kind)));
}

View &MainWindow::currentView() const {
    return *static_cast<View *>(tabs_->currentWidget());
}

bool MainWindow::isBusy() const {
    return document.isBusy() || currentView().isBusy() ||
           std::ranges::any_of(busy_, [](const auto &busy) { return busy(); });
}

std::optional<Failure> MainWindow::lastError() const {
    return document.failure() ? document.failure() : error_;
}

void MainWindow::showError(const QString &message) {
    error_ = {message.toStdString()};
    banner_->showMessage(Banner::Kind::Error, message);
}

void MainWindow::showWarning(const QString &message) {
    banner_->showMessage(Banner::Kind::Warning, message);
}

void MainWindow::showStatus(const QString &message) {
    statusBar()->showMessage(message, 5000);
}

void MainWindow::rememberLayout() {
    remembersLayout_ = true;
    if (restoreLayout(*this, appearance))
        showDocument();
}

void MainWindow::closeEvent(QCloseEvent *) {
    if (remembersLayout_)
        saveLayout(*this, appearance, document.isOpen());
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
    if (event->mimeData()->hasUrls() || event->mimeData()->hasText()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event) {
    opener_.openData(*event->mimeData());
}

} // namespace irscope
