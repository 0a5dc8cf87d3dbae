#include "views/documents/documents.h"

#include "document/consent.h"
#include "document/files.h"
#include "document/opening.h"
#include "document/paths.h"
#include "document/sharing.h"
#include "document/trust.h"
#include "views/compare/comparing.h"
#include "views/documents/questions.h"
#include "views/window/opener.h"
#include "views/window/workbench.h"

#include <QApplication>
#include <QDir>
#include <QDockWidget>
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

Documents::Documents(Workbench &bench) : bench_(bench), seeker_(bench.document, bench.selection) {
    QMenu &menu = bench.menu(Workbench::Menu::File);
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
    bench.requireInput(add("save", tr("&Save"), QKeySequence::Save, &Documents::save), false);
    bench.requireInput(add("saveAs", tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, &Documents::saveAs),
                       false);
    QAction *trust = add("trustDocument", tr("&Trust this document…"), {}, [this] {
        askForTrust("read the files that its source, its assembly and its debug information name");
    });
    trust->setEnabled(false);
    connect(this, &Documents::changed, trust, [this, trust] { trust->setEnabled(isTrustable()); });

    Document &document = bench.document;
    connect(&document, &Document::opened, this, &Documents::forget);
    connect(&document.undoStack(), &QUndoStack::indexChanged, this, &Documents::changed);
    connect(&document.undoStack(), &QUndoStack::cleanChanged, this, &Documents::changed);
    connect(&document, &Document::finished, this, &Documents::changed);
    connect(&document, &Document::finished, this, &Documents::askIfFileWasRefused, Qt::QueuedConnection);
    connect(this, &Documents::changed, this, &Documents::showTitle);
    // Whoever only compares two files has set up nothing to lose.
    connect(&Comparing::of(bench), &Comparing::repinned, this, [this] {
        declinedBaseline_.reset();
        hasOwnBaseline_ = awaitsBaseline_ = false;
        if (!file_.isEmpty())
            bench_.document.undoStack().resetClean();
        emit changed();
    });
    // The file that a document was made from is followed for as long as it stays open.
    connect(&document, &Document::runStarted, this, [this] {
        if (const Input &input = bench_.document.input();
            !file_.isEmpty() && !input.path.empty() && hashOf(input) != savedInput_)
            bench_.document.undoStack().resetClean();
    });
    connect(&seeker_, &PlaceSeeker::missed, this, [this](const QString &why) { bench_.showNews(why); });
    connect(
        &bench.selection, &Selection::baselineChanged, this,
        [this] {
            if (bench_.selection.baseline() && std::exchange(awaitsBaseline_, false))
                seeker_.seek(wanted_);
        },
        Qt::QueuedConnection);
    bench.waitFor([this] { return isReading_ || (seeker_.isBusy() && bench_.document.isBusy()); });
    bench.frame().installEventFilter(this);
    showTitle();
}

Documents &Documents::of(Workbench &bench) {
    return *bench.owner().findChild<Documents *>();
}

bool Documents::isModified() const {
    return !bench_.document.undoStack().isClean();
}

QString Documents::name() const {
    if (!title_.empty())
        return QString::fromStdString(title_).simplified().left(120);
    return QFileInfo(file_.isEmpty() ? QString::fromStdString(bench_.document.input().name) : file_)
        .fileName();
}

void Documents::showTitle() {
    QWidget &window = bench_.frame();
    window.setWindowTitle(
        bench_.document.isOpen() ? tr("%1[*] – irscope").arg(name().replace("[*]", "[*][*]")) : "irscope");
    window.setWindowModified(isModified());
}

void Documents::forget() {
    file_.clear();
    title_.clear();
    wanted_ = {};
    awaitsBaseline_ = false;
    declined_.reset();
    declinedBaseline_.reset();
    emit changed();
}

bool Documents::isTrustable() const {
    return bench_.document.input().confined && !declined_;
}

void Documents::askForTrust(const std::string &reason) {
    hasAsked_ = true;
    if (!askToReadFiles(bench_, name(), reason))
        return;
    for (const QString &key : std::as_const(consentKeys_))
        rememberConsent(key);
    bench_.document.endConfinement();
    if (std::optional<SavedRun> baseline = Comparing::of(bench_).saved();
        hasOwnBaseline_ && baseline && std::exchange(baseline->input.confined, false))
        Comparing::of(bench_).restore(std::move(*baseline));
    emit changed();
}

void Documents::askIfFileWasRefused() {
    const std::string refused = refusedReadIn(bench_.document.failure().value_or(Failure()));
    if (isAttended_ && !hasAsked_ && isTrustable() && !refused.empty() && !QApplication::activeModalWidget())
        askForTrust("read a file: " + refused);
}

bool Documents::mayLeave() {
    const Answer answer =
        isAttended_ && isModified() ? askToSave(bench_.frame(), name(), !file_.isEmpty()) : Answer::No;
    return answer == Answer::No || (answer == Answer::Yes && save());
}

bool Documents::eventFilter(QObject *, QEvent *event) {
    if (event->type() != QEvent::Close)
        return false;
    const bool closes = mayLeave();
    event->setAccepted(closes);
    if (closes)
        emit closing();
    return !closes;
}

bool Documents::open(const RunOptions &options) {
    // Before the file is read, since the answer may be to save to it.
    if (!mayLeave())
        return false;
    std::optional<Opening> opening =
        prepare(readWhilePainting(QString::fromStdString(options.file)), options);
    if (!opening)
        return false;
    const QString path = options.file.starts_with(":/") ? QString() : QString::fromStdString(opening->path);
    const bool isDocument = opening->isDocument;
    if (!enter(std::move(*opening), options))
        return false;
    if (isDocument)
        file_ = path;
    if (!path.isEmpty())
        Opener::remember(path);
    emit changed();
    return true;
}

bool Documents::open(Input input, const RunOptions &options) {
    std::optional<Opening> opening = mayLeave() ? prepare(std::move(input), options) : std::nullopt;
    return opening && enter(std::move(*opening), options);
}

bool Documents::recover(const QString &copy, const QString &origin, bool isTrusted) {
    const RunOptions options{.limits = bench_.document.limits, .trust = isTrusted};
    std::optional<Opening> opening = mayLeave() ? prepare(readWhilePainting(copy), options) : std::nullopt;
    if (!opening)
        return false;
    opening->name = origin.isEmpty() ? opening->saved.input.name : origin.toStdString();
    if (!enter(std::move(*opening), options))
        return false;
    file_ = origin;
    bench_.document.undoStack().resetClean();
    return true;
}

/// Keeps the window alive while a large file or a pipe is read. Keys and clicks wait until that is done.
Result<Input> Documents::readWhilePainting(const QString &path) {
    constexpr qint64 quickSize = 1 << 20;
    if (const QFileInfo file(path); file.isFile() && file.size() <= quickSize)
        return readInput(path);
    const QScopedValueRollback reading(isReading_, true);
    std::future<Result<Input>> input = std::async(std::launch::async, readInput, path);
    while (input.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready)
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents);
    return input.get();
}

std::optional<Opening> Documents::prepare(Result<Input> file, const RunOptions &options) {
    Result<Opening> opening = file ? prepareOpening(std::move(*file), options) : file.failure();
    if (opening && !opening->requests.empty() && !isAttended_)
        opening = refusalOf(*opening);
    if (opening)
        return std::move(*opening);
    bench_.showError(QString::fromStdString(opening.failure().message));
    return std::nullopt;
}

bool Documents::enter(Opening opening, const RunOptions &options) {
    Saved &saved = opening.saved;
    std::optional<Saved> asked = opening.requests.empty() ? std::nullopt : std::optional(saved);
    if (!settleRequests(bench_, opening, options))
        return false;
    const bool isDeclined = asked && !opening.consentKeys.isEmpty() && *asked != saved;

    Document &document = bench_.document;
    document.limits = options.limits;
    openRun(document, takeRun(saved), std::move(opening.wishes));
    title_ = saved.title;
    consentKeys_ = opening.consentKeys;
    hasOwnBaseline_ = saved.baseline.has_value();
    hasAsked_ = asked.has_value();
    if (isDeclined) {
        declined_ = takeRun(*asked);
        declinedBaseline_ = std::move(asked->baseline);
    }
    document.start();
    if (saved.baseline)
        Comparing::of(bench_).restore(std::move(*saved.baseline));
    wanted_ = std::move(saved.selection);
    if (!wanted_.view.empty() && !options.named.contains("--view"))
        bench_.showView(QString::fromStdString(wanted_.view));
    if (const QString pane = QString::fromStdString(wanted_.pane);
        !pane.isEmpty() && bench_.frame().findChild<QDockWidget *>(pane))
        bench_.showPane(pane);
    const bool seeks = wanted_ != Place() && !options.step && !options.function;
    awaitsBaseline_ = seeks && wanted_.comparesRuns && saved.baseline;
    if (seeks && !awaitsBaseline_)
        seeker_.seek(wanted_);
    document.notebook().reset(std::move(saved.notes));
    for (const std::string &warning : opening.warnings)
        bench_.showWarning(QString::fromStdString(warning));
    emit changed();
    return true;
}

Saved Documents::snapshot() const {
    Saved saved{.title = title_,
                .baseline = Comparing::of(bench_).saved(),
                .selection = awaitsBaseline_ || seeker_.isBusy() || !bench_.selection.trace().hasInput()
                                 ? wanted_
                                 : placeOf(bench_.selection),
                .notes = bench_.document.notebook().notes()};
    saved.selection.view = bench_.viewName().toStdString();
    putRun(saved, declined_ ? withRequestsOf(*declined_, runOf(bench_.document)) : runOf(bench_.document));
    if (saved.baseline && declinedBaseline_)
        saved.baseline = declinedBaseline_;
    return saved;
}

bool Documents::save() {
    return file_.isEmpty() ? saveAs() : saveTo(file_);
}

bool Documents::saveAs() {
    const Input &input = bench_.document.input();
    const QDir folder =
        input.path.empty() ? QDir::current() : QFileInfo(QString::fromStdString(input.path)).dir();
    const QString stem =
        QFileInfo(QString::fromStdString(input.name)).completeBaseName().remove('<').remove('>');
    const QString path =
        askForDocumentPath(bench_.frame(), file_.isEmpty() ? folder.filePath(stem + ".irscope") : file_);
    if (path.isEmpty())
        return false;
    if (path.endsWith(".irscope", Qt::CaseInsensitive))
        return saveTo(path);
    bench_.showError(tr("%1: a document's name ends in .irscope, so nothing was saved").arg(path));
    return false;
}

/// Until the run has got so far, the compiled module and the command line's wishes are not there to be saved.
bool Documents::awaitSettings() {
    Document &document = bench_.document;
    const auto isReady = [&] {
        return !document.isBusy() ||
               (!document.hasWishes() && document.run()->trace()->latest() != StepIndex::Input);
    };
    if (isReady())
        return true;
    QProgressDialog dialog(tr("Waiting for the run, to save what it finds…"), tr("Cancel"), 0, 0,
                           &bench_.frame());
    for (const auto signal : {&Document::progressed, &Document::finished})
        connect(&document, signal, &dialog, [&] {
            if (isReady())
                dialog.accept();
        });
    dialog.exec();
    return isReady();
}

bool Documents::saveTo(const QString &path) {
    if (!awaitSettings())
        return false;
    const std::size_t input = hashOf(bench_.document.input());
    // The window is still drawn while a large one is written, and takes no changes.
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
        bench_.showError(QString::fromStdString(contents.failure().message));
        return false;
    }
    file_ = absolutePath(path);
    savedInput_ = input;
    bench_.document.undoStack().setClean();
    bench_.showNews(tr("Saved %1. %2").arg(QFileInfo(file_).fileName(), QString::fromStdString(*contents)));
    Opener::remember(file_);
    emit changed();
    return true;
}

bool openSaved(Workbench &bench, const QString &path) {
    return Documents::of(bench).open(
        {.file = path.toStdString(), .limits = bench.document.limits, .trust = path.startsWith(":/")});
}

void addDocuments(Workbench &bench) {
    (new Documents(bench))->setParent(&bench.owner());
}

} // namespace irscope
