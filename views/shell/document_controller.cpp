#include "views/shell/document_controller.h"

#include "client/background.h"
#include "client/refused_reads.h"
#include "document/format/consent.h"
#include "document/format/recovery.h"
#include "document/format/sharing.h"
#include "document/format/trust.h"
#include "io/paths.h"
#include "views/shell/opener.h"
#include "views/shell/questions.h"
#include "views/shell/reading.h"
#include "views/shell/source_buffer.h"
#include "views/shell/source_saving.h"
#include "views/shell/workbench.h"
#include "views/tools/compare/baseline_controller.h"
#include "views/widgets/widgets.h"

#include <QApplication>
#include <QDir>
#include <QMenu>
#include <QScopedValueRollback>

namespace irscope {

DocumentController::DocumentController(Workbench &workbench, BaselineController &baselines)
    : QObject(&workbench.owner()), workbench_(workbench), baselines_(baselines),
      navigator_(workbench.document, workbench.selection) {
    QMenu &menu = workbench.menu(Workbench::Menu::File);
    const QList<QAction *> actions = menu.actions();
    QAction *below = *std::ranges::find_if(actions, &QAction::isSeparator);
    menu.insertSeparator(below);
    const auto add = [&](const char *name, const QString &text, const QKeySequence &keys, auto act) {
        QAction *action = makeAction(menu, name, text, keys);
        connect(action, &QAction::triggered, this, act);
        menu.insertAction(below, action);
        return action;
    };
    save_ = add("save", tr("&Save"), QKeySequence::Save, [this] { startSaving(SaveKind::Usual); });
    save_->setIconText(tr("Save")); // The menu's text names the files.
    workbench.requireInput(save_);
    QAction *sourceAs =
        add("saveSourceAs", tr("Save so&urce as…"), {}, [this] { startSaving(SaveKind::SourceAs); });
    sourceAs->setEnabled(false);
    connect(&workbench.source().code(), &CodeDocument::loaded, sourceAs,
            [this, sourceAs] { sourceAs->setEnabled(workbench_.source().hasText()); });
    workbench.requireInput(add("saveAs", tr("Save document &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
                               [this] { startSaving(SaveKind::DocumentAs); }));
    QAction *trust = add("trustDocument", tr("&Trust this document…"), {}, [this] {
        askForTrust("read the files that its source, its assembly and its debug information name");
    });
    trust->setEnabled(false);
    connect(this, &DocumentController::changed, trust, [this, trust] { trust->setEnabled(isTrustable()); });

    Document &document = workbench.document;
    connect(&document, &Document::opened, this, &DocumentController::resetFileState);
    connect(&document.undoStack(), &QUndoStack::indexChanged, this, [this] { ++revision_; });
    connect(&document.undoStack(), &QUndoStack::indexChanged, this, &DocumentController::changed);
    connect(&document.undoStack(), &QUndoStack::cleanChanged, this, &DocumentController::changed);
    connect(&document, &Document::finished, this, &DocumentController::changed);
    connect(&document, &Document::textChanged, this, &DocumentController::changed);
    connect(&workbench.source(), &SourceBuffer::edited, this, [this] { ++revision_; });
    connect(&document, &Document::finished, this, &DocumentController::askIfFileWasRefused,
            Qt::QueuedConnection);
    connect(this, &DocumentController::changed, this, &DocumentController::showTitle);
    // A new baseline marks only a saved document as modified: a comparison of two files needs no saving.
    connect(&baselines, &BaselineController::baselinePinned, this, [this] {
        ++revision_;
        declinedBaseline_.reset();
        hasOwnBaseline_ = awaitsBaseline_ = false;
        if (!file_.isEmpty())
            workbench_.document.undoStack().resetClean();
        emit changed();
    });
    // The input file stays watched after a save, so a change to it marks the document as modified.
    connect(&document, &Document::runStarted, this, [this] {
        if (const Input &input = workbench_.document.input();
            !file_.isEmpty() && !input.path.empty() && hashOfText(input.bytes) != savedInputHash_)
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
    workbench.waitFor([this] {
        return isBusy() || workbench_.document.isReloading() || workbench_.source().isBusy() ||
               (navigator_.isBusy() && workbench_.document.isBusy());
    });
    workbench.frame().installEventFilter(this);
    showTitle();
}

bool DocumentController::isBusy() const {
    return saving_.isRunning() || replacing_.isRunning() || trusting_.isRunning();
}

bool DocumentController::isModified() const {
    return !isDisposable() && (!workbench_.document.undoStack().isClean() || hasUnsavedText());
}

bool DocumentController::isDisposable() const {
    return !lesson_.isEmpty() && file_.isEmpty() && workbench_.document.input().path.empty() &&
           workbench_.document.notebook().notes() == lessonNotes_ &&
           isSmallEdit(lessonSource_, QString::fromStdString(workbench_.document.input().bytes));
}

bool isSmallEdit(const QString &original, const QString &text) {
    constexpr int fewLines = 3;
    const QStringList lines = original.split('\n');
    const QSet<QString> known(lines.begin(), lines.end());
    return std::ranges::count_if(text.split('\n'),
                                 [&](const QString &line) { return !known.contains(line); }) <= fewLines;
}

bool DocumentController::hasUnsavedText() const {
    const Input &input = workbench_.document.input();
    return workbench_.document.hasUnsavedText() &&
           (!input.path.empty() || !file_.isEmpty() ||
            input.bytes.find_first_not_of(" \t\r\n") != std::string::npos);
}

bool DocumentController::savesSource() const {
    return workbench_.source().wasEdited() && !workbench_.document.input().path.empty();
}

QString DocumentController::inputName() const {
    return QFileInfo(QString::fromStdString(workbench_.document.input().name)).fileName();
}

QString DocumentController::name() const {
    if (!title_.empty())
        return QString::fromStdString(title_).simplified().left(120);
    return file_.isEmpty() ? inputName() : QFileInfo(file_).fileName();
}

void DocumentController::showTitle() {
    QWidget &window = workbench_.frame();
    window.setWindowTitle(workbench_.document.isOpen()
                              ? tr("%1[*] – irscope").arg(name().replace("[*]", "[*][*]"))
                              : "irscope");
    window.setWindowModified(isModified());
    QStringList files;
    if (savesSource())
        files << inputName();
    if (!file_.isEmpty())
        files << QFileInfo(file_).fileName();
    const bool hasPath = !workbench_.document.input().path.empty();
    save_->setText(!files.isEmpty() ? tr("&Save %1").arg(plainMenuText(files.join(tr(" and "))))
                   : hasPath        ? tr("&Save as a document…")
                                    : tr("&Save…"));
}

void DocumentController::resetFileState() {
    trusting_ = {};
    file_.clear();
    title_.clear();
    lesson_.clear();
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
    trusting_ = askToReadFiles(workbench_, name(), reason);
    trusting_.start([this](Answer answer) {
        if (answer != Answer::Yes)
            return;
        for (const QString &key : std::as_const(consentKeys_))
            rememberConsent(key);
        workbench_.document.endConfinement();
        if (std::optional<SavedRun> baseline = baselines_.saved();
            hasOwnBaseline_ && baseline && std::exchange(baseline->input.confined, false))
            baselines_.restore(std::move(*baseline));
        emit changed();
    });
}

void DocumentController::askIfFileWasRefused() {
    const std::string refused = refusedReadIn(workbench_.document.failure().value_or(Failure()));
    if (!promptsEnabled_ || !isTrustable() || refused.empty())
        return;
    // A dialog would take the next typed key as its answer.
    if (workbench_.source().isTypedRun())
        workbench_.showStatus(tr("To let the text read files, choose File > Trust this document."));
    else if (!hasAsked_ && !QApplication::activeModalWidget())
        askForTrust("read a file: " + refused);
}

Task<bool> DocumentController::confirmDiscardChanges() {
    // The user may edit during a save, so check again after it.
    for (bool discardsText = false;;) {
        while (saving_.isRunning()) {
            co_await SignalAwaiter(this, &DocumentController::saveEnded);
            if (!wasSaved_)
                co_return false;
        }
        if (!promptsEnabled_ || isDisposable())
            co_return true;
        const bool hasPath = !workbench_.document.input().path.empty();
        if (hasUnsavedText() && !discardsText && (hasPath || file_.isEmpty())) {
            const Answer answer = co_await askToSave(workbench_.frame(), inputName(), true);
            // Without its text, the settings of an input that has no file are of no use.
            if (answer == Answer::Cancel || (answer == Answer::No && !hasPath))
                co_return answer == Answer::No;
            discardsText = answer == Answer::No;
            if (!discardsText)
                startSaving(hasPath ? SaveKind::Source : SaveKind::Usual);
            continue;
        }
        if (workbench_.document.undoStack().isClean() && (hasPath || !hasUnsavedText()))
            co_return true;
        if (const Answer answer = co_await askToSave(workbench_.frame(), name(), !file_.isEmpty());
            answer != Answer::Yes)
            co_return answer == Answer::No;
        startSaving(SaveKind::Document);
    }
}

void DocumentController::startReplacing(Task<bool> task, std::function<void()> succeeded) {
    replacing_ = std::move(task);
    replacing_.start([succeeded = std::move(succeeded)](bool isDone) {
        if (isDone && succeeded)
            succeeded();
    });
}

bool DocumentController::eventFilter(QObject *, QEvent *event) {
    if (event->type() != QEvent::Close)
        return false;
    if (mayClose_ || !(saving_.isRunning() || (promptsEnabled_ && isModified()))) {
        replacing_ = {};
        emit closing();
        return false;
    }
    event->ignore();
    startReplacing(confirmDiscardChanges(), [this] {
        const QScopedValueRollback confirmed(mayClose_, true);
        workbench_.frame().close();
    });
    return true;
}

void DocumentController::open(const RunOptions &options, std::function<void()> opened,
                              std::optional<Input> text) {
    startReplacing(replace(options, std::move(text), std::nullopt), std::move(opened));
}

void DocumentController::recover(const QString &copy, const RecoveryOrigin &origin,
                                 std::function<void()> opened) {
    startReplacing(
        replace({.file = copy.toStdString(), .limits = workbench_.document.limits, .trust = origin.isTrusted},
                std::nullopt, origin),
        std::move(opened));
}

Task<bool> DocumentController::replace(RunOptions options, std::optional<Input> text,
                                       std::optional<RecoveryOrigin> recoveredFrom) {
    // Ask before reading the file, since the user may choose to save to that same file. If the user edits or
    // saves while it is read, ask and read again. A pipe can be read only once.
    std::optional<PreparedInput> prepared;
    for (std::optional<int> confirmed; confirmed != revision_ || saving_.isRunning();) {
        if (!co_await confirmDiscardChanges())
            co_return false;
        confirmed = revision_;
        if (!prepared || !prepared->path.empty())
            prepared = co_await readAndPrepare(workbench_, options, promptsEnabled_,
                                               std::exchange(text, std::nullopt));
        if (!prepared)
            co_return false;
    }
    if (recoveredFrom) {
        prepared->name =
            recoveredFrom->file.isEmpty() ? prepared->saved.input.name : recoveredFrom->file.toStdString();
        if (recoveredFrom->isTrusted)
            prepared->saved.input.path = recoveredFrom->source.toStdString();
    }
    const QString path = options.file.starts_with(":/") ? QString() : QString::fromStdString(prepared->path);
    const QString file = recoveredFrom ? recoveredFrom->file : prepared->isDocument ? path : QString();
    if (!co_await load(std::move(*prepared), options))
        co_return false;
    file_ = file;
    Document &document = workbench_.document;
    if (recoveredFrom && !recoveredFrom->hasOnlyText)
        document.undoStack().resetClean();
    if (recoveredFrom && recoveredFrom->savedTextHash)
        document.setSavedText(*recoveredFrom->savedTextHash);
    if (recoveredFrom && !document.input().path.empty())
        document.reload(); // The file may have changed since.
    if (!recoveredFrom && !path.isEmpty())
        Opener::remember(path);
    emit changed();
    co_return true;
}

Task<bool> DocumentController::load(PreparedInput prepared, RunOptions options) {
    SavedDocument &saved = prepared.saved;
    std::optional<SavedDocument> asked = prepared.requests.empty() ? std::nullopt : std::optional(saved);
    if (!co_await askForPermissions(workbench_, prepared, options))
        co_return false;
    const bool isDeclined = asked && !prepared.consentKeys.isEmpty() && *asked != saved;

    Document &document = workbench_.document;
    document.limits = options.limits;
    openRun(document, takeRun(saved), std::move(prepared.pendingOptions));
    title_ = saved.title;
    project_ = std::move(prepared.openProject);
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
        workbench_.showView(firstViewFor(savedSelection_, document.input(), workbench_.viewName()));
    workbench_.showPane(QString::fromStdString(savedSelection_.pane));
    const bool seeks = savedSelection_ != Bookmark() && !options.step && !options.function;
    awaitsBaseline_ = seeks && savedSelection_.comparesRuns && saved.baseline;
    if (seeks && !awaitsBaseline_)
        navigator_.seek(savedSelection_);
    if (options.file.starts_with(":/lessons/")) {
        lesson_ = QString::fromStdString(options.file);
        lessonSource_ = QString::fromStdString(workbench_.document.input().bytes);
        lessonNotes_ = saved.notes;
    }
    document.notebook().reset(std::move(saved.notes));
    for (const std::string &warning : prepared.warnings)
        workbench_.showWarning(QString::fromStdString(warning));
    emit loaded();
    co_return true;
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
    SavedRun run = runOf(workbench_.document);
    if (std::optional<SavedRun> original = declined_) {
        if (std::exchange(original->input.bytes, run.input.bytes) != run.input.bytes)
            original->input.compiled.clear(); // It was compiled from the text before it was edited.
        run = withPermissionsOf(*original, std::move(run));
    }
    putRun(saved, std::move(run));
    if (saved.baseline && declinedBaseline_)
        saved.baseline = declinedBaseline_;
    return saved;
}

RecoveryOrigin DocumentController::origin() const {
    const Input &input = workbench_.document.input();
    return {.file = file_,
            .input = QString::fromStdString(input.name),
            .savedTextHash = workbench_.document.savedTextHash(),
            .source = savesSource() ? QString::fromStdString(input.path) : QString(),
            .hasOnlyText = workbench_.document.undoStack().isClean()};
}

QString DocumentController::suggestedPath(const QString &filter) const {
    const Input &input = workbench_.document.input();
    const QString suffix = filter.section('*', -1).chopped(1);
    const QDir folder =
        input.path.empty() ? QDir::current() : QFileInfo(QString::fromStdString(input.path)).dir();
    const QString stem = QFileInfo(inputName()).completeBaseName().remove('<').remove('>');
    return file_.endsWith(suffix, Qt::CaseInsensitive) ? file_ : folder.filePath(stem + suffix);
}

void DocumentController::startSaving(SaveKind kind) {
    saving_ = save(kind, std::move(saving_));
    saving_.start([this](bool isSaved) {
        wasSaved_ = isSaved;
        emit saveEnded();
    });
}

Task<bool> DocumentController::save(SaveKind kind, Task<bool> earlier) {
    while (earlier.isRunning())
        co_await SignalAwaiter(this, &DocumentController::saveEnded);
    earlier = {};
    if (kind == SaveKind::Source || (kind == SaveKind::Usual && savesSource())) {
        ++revision_;
        if (!co_await saveSource(workbench_))
            co_return false;
        reportSavedSource(inputName());
        if (kind == SaveKind::Source || file_.isEmpty())
            co_return true;
    }
    if (file_.isEmpty() || kind == SaveKind::SourceAs || kind == SaveKind::DocumentAs)
        co_return co_await askWhereAndSave(kind);
    co_return co_await saveDocumentTo(file_);
}

void DocumentController::reportSavedSource(const QString &path) {
    const bool lacksSettings = file_.isEmpty() && !workbench_.document.undoStack().isClean();
    workbench_.showStatus((lacksSettings
                               ? tr("Saved %1, without the pipeline and settings. Ctrl+Shift+S saves "
                                    "them as a document.")
                               : tr("Saved %1."))
                              .arg(QFileInfo(path).fileName()));
}

Task<bool> DocumentController::askWhereAndSave(SaveKind kind) {
    Document &document = workbench_.document;
    QStringList filters;
    if (kind != SaveKind::SourceAs)
        filters << tr("irscope document, with the settings (*.irscope)");
    // Text that has no file yet can become either kind. It comes first unless only settings would be lost.
    const bool offersSource =
        kind == SaveKind::SourceAs ||
        (kind == SaveKind::Usual && workbench_.source().hasText() && document.input().path.empty());
    const bool prefersSource = hasUnsavedText() || (document.undoStack().isClean() && title_.empty());
    if (offersSource)
        filters.insert(prefersSource ? 0 : filters.size(), sourceFilterOf(document.input()));
    const QString path = co_await askForSavePath(workbench_.frame(), suggestedPath(filters.front()), filters);
    if (path.isEmpty())
        co_return false;
    const bool isDocument = path.endsWith(".irscope", Qt::CaseInsensitive);
    if (isDocument && kind != SaveKind::SourceAs)
        co_return co_await saveDocumentTo(path);
    if (isDocument || !offersSource) {
        workbench_.showError((isDocument
                                  ? tr("%1: only a document's name ends in .irscope, so nothing was saved")
                                  : tr("%1: a document's name ends in .irscope, so nothing was saved"))
                                 .arg(path));
        co_return false;
    }
    // A document needs no other file, and a compiler's command names its own.
    const bool isCopy = !file_.isEmpty() || document.input().confined || !document.settings().command.empty();
    ++revision_;
    if (!co_await saveSourceAs(workbench_, path, isCopy))
        co_return false;
    reportSavedSource(path);
    emit changed();
    co_return true;
}

Task<bool> DocumentController::saveDocumentTo(QString path) {
    workbench_.source().runNow();
    if (!co_await waitForSettings(workbench_))
        co_return false;
    const std::uint64_t input = hashOfText(workbench_.document.input().bytes);
    const int revision = ++revision_;
    const Result<std::string> contents = co_await inBackground(
        [path, saved = snapshot()]() mutable { return saveDocument(path, std::move(saved)); });
    if (!contents) {
        workbench_.showError(QString::fromStdString(contents.failure().message));
        co_return false;
    }
    file_ = absolutePath(path);
    savedInputHash_ = input;
    if (workbench_.document.input().path.empty())
        workbench_.document.setSavedText(input);
    // What changed during the write is not in the file.
    if (revision == revision_ && input == hashOfText(workbench_.document.input().bytes))
        workbench_.document.undoStack().setClean();
    else
        workbench_.document.undoStack().resetClean();
    workbench_.showStatus(
        tr("Saved %1. %2").arg(QFileInfo(file_).fileName(), QString::fromStdString(*contents)));
    Opener::remember(file_);
    emit changed();
    co_return true;
}

void openSaved(Workbench &workbench, const QString &path) {
    workbench.documents().open(
        {.file = path.toStdString(), .limits = workbench.document.limits, .trust = path.startsWith(":/")});
}

} // namespace irscope
