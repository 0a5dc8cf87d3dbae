#include "views/shell/main_window.h"

#include "analysis/function_lookup.h"
#include "document/protected_files.h"
#include "views/panes/functions/function_button.h"
#include "views/panes/functions/function_list.h"
#include "views/panes/inspector/inspector.h"
#include "views/panes/passes/pass_pane.h"
#include "views/panes/passes/pipeline_editor.h"
#include "views/panes/timeline/timeline.h"
#include "views/shell/banner.h"
#include "views/shell/document_controller.h"
#include "views/shell/features.h"
#include "views/shell/location_bar.h"
#include "views/shell/panes.h"
#include "views/shell/run_controls.h"
#include "views/shell/run_status.h"
#include "views/shell/saved_layout.h"
#include "views/shell/view_menu.h"
#include "views/shell/welcome.h"
#include "views/tools/compare/baseline_controller.h"
#include "views/widgets/arrow_keys.h"
#include "views/widgets/icons.h"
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
#include <QToolButton>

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
    resize(1440, 900);
    costs_ = new RunCosts(document, selection);
    costs_->setParent(&owner());
    makeCentre();
    makePanes();
    makeMenus();
    baselines_ = new BaselineController(*this);
    documents_ = new DocumentController(*this, *baselines_);
    makeToolbar();
#define ADD_FEATURE(feature) feature(*this);
    IRSCOPE_FEATURES(ADD_FEATURE)
    menu(Menu::File).addSeparator();
    menu(Menu::File).addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    addViewMenu(*this, *tabs_, *timeline_, stepActions_.moves);
    menu(Menu::View).addMenu(&timeline_->figures().menu());
    showDocument();
    document.watch();
    protectInputs(document);
    connect(documents_, &DocumentController::changed, this,
            [this, files = std::make_shared<ProtectedFiles>()] { files->set({}, documents_->file()); });
    document.checkpointSeconds = 2;
    document.tracksLocations = true;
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
    connect(&passes_->editor(), &PipelineEditor::warningRequested, this, &MainWindow::showWarning);
    connect(&passes_->editor(), &PipelineEditor::statusMessageRequested, this, &MainWindow::showStatus);
    connect(&document, &Document::editRefused, this, &MainWindow::showWarning);
    connect(&stepActions_, &StepActions::failed, this, &MainWindow::showError);
}

// Deletes the widgets first, because they refer to members that would otherwise be destroyed before them.
MainWindow::~MainWindow() {
    qDeleteAll(findChildren<QDialog *>(Qt::FindDirectChildrenOnly));
    delete centralWidget();
    qDeleteAll(panes());
    delete functions_;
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
    timeline_ = new Timeline(selection, steps_, *costs_, appearance);
    waitFor([this] { return timeline_->figures().isBusy(); });
    pages_->addWidget(column({new LocationBar(selection, appearance), {tabs_, 1}, timeline_}));
    banner_ = new Banner(appearance);
    setCentralWidget(column({banner_, {pages_, 1}}));
}

void MainWindow::addView(View *view, const char *name, const QString &title) {
    view->setObjectName(name);
    tabs_->addTab(view, title);
    connect(view, &View::failed, this, &MainWindow::showError);
    connect(view, &View::showTextRequested, this, [this] { showView("text"); });
}

QAction *MainWindow::addPane(const char *name, const QString &title, DockArea area, QWidget *content,
                             const QString &command, const QKeySequence &keys) {
    if (area == DockArea::Side)
        inspector_->addPage(name, title, content);
    else
        panes_->addBelow(name, title, content);
    QAction *show =
        menu(Menu::Investigate).addAction(command, keys, content, [this, name] { showPane(name); });
    requireInput(show);
    return show;
}

QString MainWindow::viewName() const {
    return currentView().objectName();
}

const QList<QDockWidget *> &MainWindow::panes() const {
    return panes_->docks();
}

QList<std::pair<QString, QString>> MainWindow::paneTitles() const {
    return panes_->titles();
}

void MainWindow::showPane(const QString &name) {
    if (name == "sourcePane") // Older documents name it. The Result tab has the source.
        showView("result");
    else
        panes_->show(name);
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
    stepActions_.setParent(this);
    const QList<QAction *> onStep = {stepActions_.skip, stepActions_.pin};
    functions_ = new FunctionList(selection, appearance, *this);
    functionButton_ = named("function", new FunctionButton(selection, appearance, *functions_));
    passes_ = new PassPane(document, selection, steps_, appearance, functionButton_, onStep);
    connect(passes_, &PassPane::comparisonRequested, this, [this] { baselines().compareResults(); });
    inspector_ = new Inspector(document, selection, appearance, onStep);
    panes_ = new Panes(*this, *passes_, *inspector_);
}

void MainWindow::makeMenus() {
    for (const QString &title : {tr("&File"), tr("&Edit"), tr("&Pipeline"), tr("&Step"), tr("&Investigate"),
                                 tr("&View"), tr("&Help")})
        menus_ << menuBar()->addMenu(title);
    keepArrowKeys(*menuBar());
    QMenu *file = &menu(Menu::File);
    opener_.addTo(*file);
    file->addSeparator();
    requireInput(file->addAction(tr("Re&load"), QKeySequence::Refresh, &document, &Document::reload));
    QAction *exportModule =
        file->addAction(tr("E&xport…"), Qt::CTRL | Qt::Key_E, &exporter_, &Exporter::askForFile);
    requireInput(named("export", exportModule), Capability::Export);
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
    requireInput(edit->addAction(tr("Find f&unction"), Qt::CTRL | Qt::Key_P, this,
                                 [this] { functions_->popUp(*functionButton_); }));
    requireInput(edit->addAction(tr("Find pa&ss"), Qt::CTRL | Qt::SHIFT | Qt::Key_K, this, [this] {
        panes_->passesDock().show();
        passes_->startFiltering();
    }));

    passes_->addActionsTo(menu(Menu::Pipeline));
    menu(Menu::Pipeline).addSeparator();
    QMenu *step = &menu(Menu::Step);
    step->addActions(stepActions_.moves);
    step->addSeparator();
    step->addActions({stepActions_.skip, stepActions_.pin});
    step->addSeparator();
    step->addActions(steps_.options());
    step->addSeparator();
    requireInput(step->addAction(tr("Previous function"), Qt::CTRL | Qt::Key_PageUp, this,
                                 [this] { functions_->walk(-1); }));
    requireInput(step->addAction(tr("Next function"), Qt::CTRL | Qt::Key_PageDown, this,
                                 [this] { functions_->walk(1); }));
    for (QAction *option : steps_.options())
        requireInput(option);

    statusBar()->setSizeGripEnabled(false);
    statusBar()->hide();
    connect(statusBar(), &QStatusBar::messageChanged, this,
            [this](const QString &text) { statusBar()->setVisible(!text.isEmpty()); });
}

void MainWindow::makeToolbar() {
    toolbar_ = named("toolbar", addToolBar(tr("Toolbar")));
    toolbar_->setMovable(false);
    toolbar_->setContentsMargins(2, 1, 2, 2);
    // These items of the File menu have icons of the same name.
    for (QAction *action : menu(Menu::File).actions()) {
        if (!QStringList{"new", "open", "save", "export"}.contains(action->objectName()))
            continue;
        action->setIcon(icon(action->objectName()));
        action->setIconText(action->iconText().remove(u'…'));
        toolbar_->addAction(action);
        auto *button = static_cast<QToolButton *>(toolbar_->widgetForAction(action));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setPopupMode(QToolButton::InstantPopup);
    }
    toolbar_->addSeparator();
    new RunControls(document, *toolbar_, passes_->bar(), menu(Menu::Pipeline));
    toolbar_->addSeparator();
    toolbar_->addActions(stepActions_.moves);
    auto *status = new RunStatus(document, selection, source_, *banner_);
    toolbar_->addWidget(status);
    toolbar_->addActions(
        {panes_->passesDock().toggleViewAction(), panes_->inspectorDock().toggleViewAction()});
    connect(&exporter_, &Exporter::started, status, &RunStatus::follow);
}

void MainWindow::showDocument() {
    const bool isOpen = document.isOpen();
    pages_->setCurrentIndex(isOpen);
    if (!isOpen)
        return panes_->hideUntilInput();
    panes_->showForInput(remembersLayout_);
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
    const Result<ValueId> found = findFunctionByAnyName(selection.trace(), *function, selection.step());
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

void MainWindow::offerRemedy(const QString &text, std::function<void()> act) {
    banner_->setRemedy({text, std::move(act)});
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
    inspector_->showDetails(); // Its output may have widened it.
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
