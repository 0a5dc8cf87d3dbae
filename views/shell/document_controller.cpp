#include "views/shell/document_controller.h"

#include "client/refused_reads.h"
#include "document/files.h"
#include "document/format/consent.h"
#include "document/format/sharing.h"
#include "document/format/trust.h"
#include "io/paths.h"
#include "views/shell/opener.h"
#include "views/shell/questions.h"
#include "views/shell/workbench.h"
#include "views/tools/compare/baseline_controller.h"
#include "workspace/opening.h"

#include <QApplication>
#include <QDir>
#include <QEventLoop>
#include <QMenu>
#include <QProgressDialog>
#include <QScopedValueRollback>
#include <QThread>

#include <future>

namespace irscope {
namespace {

std::size_t hashOf(const Input &input) {
    return std::hash<std::string>()(input.bytes);
}

} // namespace

DocumentController::DocumentController(Workbench &workbench, BaselineController &baselines)
    : QObject(&workbench.owner()), workbench_(workbench), baselines_(baselines),
      navigator_(workbench.document, workbench.selection) {
    QMenu &menu = workbench.menu(Workbench::Menu::File);
    const QList<QAction *> actions = menu.actions();
    QAction *below = *std::ranges::find_if(actions, &QAction::isSeparator);
    menu.insertSeparator(below);
    const auto add = [&](const char *name, const QString &text, const QKeySequence &keys, auto act) {
        auto *action = new QAction(text, &menu);
        action->setObjectName(name);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, act);
        menu.insertAction(below, action);
        return action;
    };
    workbench.requireInput(add("save", tr("&Save"), QKeySequence::Save, &DocumentController::save), false);
    workbench.requireInput(
        add("saveAs", tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, &DocumentController::saveAs), false);
    QAction *trust = add("trustDocument", tr("&Trust this document…"), {}, [this] {
        askForTrust("read the files that its source, its assembly and its debug information name");
    });
    trust->setEnabled(false);
    connect(this, &DocumentController::changed, trust, [this, trust] { trust->setEnabled(isTrustable()); });

    Document &document = workbench.document;
    connect(&document, &Document::opened, this, &DocumentController::resetFileState);
    connect(&document.undoStack(), &QUndoStack::indexChanged, this, &DocumentController::changed);
    connect(&document.undoStack(), &QUndoStack::cleanChanged, this, &DocumentController::changed);
    connect(&document, &Document::finished, this, &DocumentController::changed);
    connect(&document, &Document::finished, this, &DocumentController::askIfFileWasRefused,
            Qt::QueuedConnection);
    connect(this, &DocumentController::changed, this, &DocumentController::showTitle);
    // A new baseline marks only a saved document as modified: just comparing two files is no work to lose.
    connect(&baselines, &BaselineController::baselinePinned, this, [this] {
        declinedBaseline_.reset();
        hasOwnBaseline_ = awaitsBaseline_ = false;
        if (!file_.isEmpty())
            workbench_.document.undoStack().resetClean();
        emit changed();
    });
    // The input file stays watched after a save, so a change to it marks the document as modified.
    connect(&document, &Document::runStarted, this, [this] {
        if (const Input &input = workbench_.document.input();
            !file_.isEmpty() && !input.path.empty() && hashOf(input) != savedInputHash_)
            workbench_.document.undoStack().resetClean();
    });
    connect(&navigator_, &BookmarkNavigator::bookmarkMismatched, this,
            [this](const QString &why) { workbench_.showStatus(why); });
    connect(
        &workbench.selection, &Selection::baselineChanged, this,
        [this] {
            if (workbench_.selection.baseline() && std::exchange(awaitsBaseline_, false))
                navigator_.seek(savedSelection_);
        },
        Qt::QueuedConnection);
    workbench.waitFor([this] { return isReading_ || (navigator_.isBusy() && workbench_.document.isBusy()); });
    workbench.frame().installEventFilter(this);
    showTitle();
}

DocumentController &DocumentController::of(Workbench &workbench) {
    return workbench.documents();
}

bool DocumentController::isModified() const {
    return !workbench_.document.undoStack().isClean();
}

QString DocumentController::name() const {
    if (!title_.empty())
        return QString::fromStdString(title_).simplified().left(120);
    return QFileInfo(file_.isEmpty() ? QString::fromStdString(workbench_.document.input().name) : file_)
        .fileName();
}

void DocumentController::showTitle() {
    QWidget &window = workbench_.frame();
    window.setWindowTitle(workbench_.document.isOpen()
                              ? tr("%1[*] – irscope").arg(name().replace("[*]", "[*][*]"))
                              : "irscope");
    window.setWindowModified(isModified());
}

void DocumentController::resetFileState() {
    file_.clear();
    title_.clear();
    savedSelection_ = {};
    awaitsBaseline_ = false;
    declined_.reset();
    declinedBaseline_.reset();
    emit changed();
}

bool DocumentController::isTrustable() const {
    return workbench_.document.input().confined && !declined_;
}

void DocumentController::askForTrust(const std::string &reason) {
    hasAsked_ = true;
    if (!askToReadFiles(workbench_, name(), reason))
        return;
    for (const QString &key : std::as_const(consentKeys_))
        rememberConsent(key);
    workbench_.document.endConfinement();
    if (std::optional<SavedRun> baseline = baselines_.saved();
        hasOwnBaseline_ && baseline && std::exchange(baseline->input.confined, false))
        baselines_.restore(std::move(*baseline));
    emit changed();
}

void DocumentController::askIfFileWasRefused() {
    const std::string refused = refusedReadIn(workbench_.document.failure().value_or(Failure()));
    if (promptsEnabled_ && !hasAsked_ && isTrustable() && !refused.empty() &&
        !QApplication::activeModalWidget())
        askForTrust("read a file: " + refused);
}

bool DocumentController::confirmDiscardChanges() {
    const Answer answer = promptsEnabled_ && isModified()
                              ? askToSave(workbench_.frame(), name(), !file_.isEmpty())
                              : Answer::No;
    return answer == Answer::No || (answer == Answer::Yes && save());
}

bool DocumentController::eventFilter(QObject *, QEvent *event) {
    if (event->type() != QEvent::Close)
        return false;
    const bool closes = confirmDiscardChanges();
    event->setAccepted(closes);
    if (closes)
        emit closing();
    return !closes;
}

bool DocumentController::open(const RunOptions &options) {
    // Ask before reading the file, since the user may choose to save to that same file.
    if (!confirmDiscardChanges())
        return false;
    std::optional<PreparedInput> prepared =
        prepare(readWhilePainting(QString::fromStdString(options.file)), options);
    if (!prepared)
        return false;
    const QString path = options.file.starts_with(":/") ? QString() : QString::fromStdString(prepared->path);
    const bool isDocument = prepared->isDocument;
    if (!load(std::move(*prepared), options))
        return false;
    if (isDocument)
        file_ = path;
    if (!path.isEmpty())
        Opener::remember(path);
    emit changed();
    return true;
}

bool DocumentController::open(Input input, const RunOptions &options) {
    std::optional<PreparedInput> prepared =
        confirmDiscardChanges() ? prepare(std::move(input), options) : std::nullopt;
    return prepared && load(std::move(*prepared), options);
}

bool DocumentController::recover(const QString &copy, const QString &origin, bool isTrusted) {
    const RunOptions options{.limits = workbench_.document.limits, .trust = isTrusted};
    std::optional<PreparedInput> prepared =
        confirmDiscardChanges() ? prepare(readWhilePainting(copy), options) : std::nullopt;
    if (!prepared)
        return false;
    prepared->name = origin.isEmpty() ? prepared->saved.input.name : origin.toStdString();
    if (!load(std::move(*prepared), options))
        return false;
    file_ = origin;
    workbench_.document.undoStack().resetClean();
    return true;
}

/// Reads the input, repainting the window while a large file or a pipe is read. User input is deferred.
Result<Input> DocumentController::readWhilePainting(const QString &path) {
    constexpr qint64 quickSize = 1 << 20;
    if (const QFileInfo file(path); file.isFile() && file.size() <= quickSize)
        return readInput(path);
    const QScopedValueRollback reading(isReading_, true);
    std::future<Result<Input>> input = std::async(std::launch::async, readInput, path);
    while (input.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready)
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents);
    return input.get();
}

std::optional<PreparedInput> DocumentController::prepare(Result<Input> file, const RunOptions &options) {
    Result<PreparedInput> prepared = file ? prepareInput(std::move(*file), options) : file.failure();
    if (prepared && !prepared->requests.empty() && !promptsEnabled_)
        prepared = refusalOf(*prepared);
    if (prepared)
        return std::move(*prepared);
    workbench_.showError(QString::fromStdString(prepared.failure().message));
    return std::nullopt;
}

bool DocumentController::load(PreparedInput prepared, const RunOptions &options) {
    SavedDocument &saved = prepared.saved;
    std::optional<SavedDocument> asked = prepared.requests.empty() ? std::nullopt : std::optional(saved);
    if (!askForPermissions(workbench_, prepared, options))
        return false;
    const bool isDeclined = asked && !prepared.consentKeys.isEmpty() && *asked != saved;

    Document &document = workbench_.document;
    document.limits = options.limits;
    openRun(document, takeRun(saved), std::move(prepared.pendingOptions));
    title_ = saved.title;
    consentKeys_ = prepared.consentKeys;
    hasOwnBaseline_ = saved.baseline.has_value();
    hasAsked_ = asked.has_value();
    if (isDeclined) {
        declined_ = takeRun(*asked);
        declinedBaseline_ = std::move(asked->baseline);
    }
    document.start();
    if (saved.baseline)
        baselines_.restore(std::move(*saved.baseline));
    savedSelection_ = std::move(saved.selection);
    if (!options.givenOptions.contains("--view"))
        workbench_.showView(QString::fromStdString(savedSelection_.view));
    workbench_.showPane(QString::fromStdString(savedSelection_.pane));
    const bool seeks = savedSelection_ != Bookmark() && !options.step && !options.function;
    awaitsBaseline_ = seeks && savedSelection_.comparesRuns && saved.baseline;
    if (seeks && !awaitsBaseline_)
        navigator_.seek(savedSelection_);
    document.notebook().reset(std::move(saved.notes));
    for (const std::string &warning : prepared.warnings)
        workbench_.showWarning(QString::fromStdString(warning));
    emit changed();
    return true;
}

SavedDocument DocumentController::snapshot() const {
    SavedDocument saved{.title = title_,
                        .baseline = baselines_.saved(),
                        .selection =
                            awaitsBaseline_ || navigator_.isBusy() || !workbench_.selection.trace().hasInput()
                                ? savedSelection_
                                : bookmarkOf(workbench_.selection),
                        .notes = workbench_.document.notebook().notes()};
    saved.selection.view = workbench_.viewName().toStdString();
    putRun(saved, declined_ ? withPermissionsOf(*declined_, runOf(workbench_.document))
                            : runOf(workbench_.document));
    if (saved.baseline && declinedBaseline_)
        saved.baseline = declinedBaseline_;
    return saved;
}

bool DocumentController::save() {
    return file_.isEmpty() ? saveAs() : saveTo(file_);
}

bool DocumentController::saveAs() {
    const Input &input = workbench_.document.input();
    const QDir folder =
        input.path.empty() ? QDir::current() : QFileInfo(QString::fromStdString(input.path)).dir();
    const QString stem =
        QFileInfo(QString::fromStdString(input.name)).completeBaseName().remove('<').remove('>');
    const QString path =
        askForDocumentPath(workbench_.frame(), file_.isEmpty() ? folder.filePath(stem + ".irscope") : file_);
    if (path.isEmpty())
        return false;
    if (path.endsWith(".irscope", Qt::CaseInsensitive))
        return saveTo(path);
    workbench_.showError(tr("%1: a document's name ends in .irscope, so nothing was saved").arg(path));
    return false;
}

/// Waits until the run has compiled the module and resolved the pending options, which saving needs.
bool DocumentController::awaitSettings() {
    Document &document = workbench_.document;
    const auto isReady = [&] {
        return !document.isBusy() ||
               (!document.hasPendingOptions() && document.run()->trace()->latest() != StepIndex::Input);
    };
    if (isReady())
        return true;
    QProgressDialog dialog(tr("Waiting for the run, to save what it finds…"), tr("Cancel"), 0, 0,
                           &workbench_.frame());
    for (const auto signal : {&Document::progressed, &Document::finished})
        connect(&document, signal, &dialog, [&] {
            if (isReady())
                dialog.accept();
        });
    dialog.exec();
    return isReady();
}

bool DocumentController::saveTo(const QString &path) {
    if (!awaitSettings())
        return false;
    const std::size_t input = hashOf(workbench_.document.input());
    // Write on a thread, so that the window still repaints. User input is deferred.
    Result<std::string> contents = std::string();
    const std::unique_ptr<QThread> writer(QThread::create([&contents, path, saved = snapshot()]() mutable {
        contents = saveDocument(path, std::move(saved));
    }));
    QEventLoop loop;
    connect(writer.get(), &QThread::finished, &loop, &QEventLoop::quit);
    writer->start();
    loop.exec(QEventLoop::ExcludeUserInputEvents);
    writer->wait();
    if (!contents) {
        workbench_.showError(QString::fromStdString(contents.failure().message));
        return false;
    }
    file_ = absolutePath(path);
    savedInputHash_ = input;
    workbench_.document.undoStack().setClean();
    workbench_.showStatus(
        tr("Saved %1. %2").arg(QFileInfo(file_).fileName(), QString::fromStdString(*contents)));
    Opener::remember(file_);
    emit changed();
    return true;
}

bool openSaved(Workbench &workbench, const QString &path) {
    return workbench.documents().open(
        {.file = path.toStdString(), .limits = workbench.document.limits, .trust = path.startsWith(":/")});
}

} // namespace irscope
