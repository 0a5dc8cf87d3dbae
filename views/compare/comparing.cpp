#include "views/compare/comparing.h"

#include "diff/run_diff.h"
#include "document/baseline.h"
#include "document/files.h"
#include "document/opening.h"
#include "document/protected_files.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "views/documents/documents.h"
#include "views/documents/questions.h"
#include "views/window/workbench.h"

#include <QFileDialog>
#include <QMenu>

namespace irscope {
namespace {

using Part = RunDiff::Part;

/// An empty file, as git gives for a side that is missing, has no language that a pipeline could be in.
bool dropPassesIfEmpty(Document &document) {
    if (!document.input().bytes.empty() || document.input().isLog())
        return false;
    document.open({document.input().name}, {});
    return true;
}

/// The window's own document may also be the baseline, and can then still be saved.
void protectBaseline(Workbench &bench, Document &runner, const RunOptions &options, const QString &path) {
    const QString own = Documents::of(bench).file();
    const bool isOwn = !own.isEmpty() && QFileInfo(own) == QFileInfo(path);
    protectWhileOpen(runner, options, isOwn ? QString() : path);
}

bool cameToNothing(const Document &document) {
    return document.run()->failure() && document.run()->trace()->latest() == StepIndex::Input;
}

std::shared_ptr<const Baseline> baselineOf(const Document &document) {
    SavedRun run = runOf(document);
    return std::make_shared<Baseline>(Baseline{std::move(run.input), std::move(run.settings),
                                               document.run()->trace(), std::move(run.compiled)});
}

/// A function that both have, else one that only one has, else the module. Null if all is the same.
const Part *firstDifference(const RunDiff &diff) {
    const std::span functions = std::span(diff.parts).subspan(1);
    auto found = std::ranges::find(functions, RunDiff::Verdict::Changed, &Part::verdict);
    if (found == functions.end())
        found = std::ranges::find_if(functions, &Part::differs);
    return found != functions.end() ? &*found : diff.module().differs() ? &diff.module() : nullptr;
}

} // namespace

Comparing::Comparing(Workbench &bench) : bench_(bench) {
    QMenu &menu = bench.menu(Workbench::Menu::Investigate);
    menu.addSeparator();
    const auto add = [&](const char *name, const QString &text, const QKeySequence &keys, auto act) {
        QAction *action = menu.addAction(text, keys, this, act);
        action->setObjectName(name);
        return action;
    };
    bench.requireInput(add("pinBaseline", tr("Pin this run as the baseline"),
                           Qt::CTRL | Qt::SHIFT | Qt::Key_B, &Comparing::pin),
                       false);
    bench.requireInput(add("compareWithFile", tr("Compare with file…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O,
                           &Comparing::askForFile),
                       false);
    results_ = add("compareResults", tr("Compare with the baseline"), Qt::CTRL | Qt::Key_J,
                   [this] { bench_.selection.compareResults(); });
    needDiff_ = {add("firstDivergence", tr("Go to the first divergence"), Qt::CTRL | Qt::SHIFT | Qt::Key_J,
                     &Comparing::goToDivergence),
                 add("nextDifference", tr("Next function that differs"), Qt::Key_F6,
                     [this] { goToDifferentFunction(1); }),
                 add("previousDifference", tr("Previous function that differs"), Qt::SHIFT | Qt::Key_F6,
                     [this] { goToDifferentFunction(-1); })};
    unpin_ = add("unpinBaseline", tr("Unpin the baseline"), Qt::CTRL | Qt::ALT | Qt::Key_B, [this] {
        unpin();
        emit repinned();
    });
    menu.addSeparator();

    connect(&runner_, &Document::finished, this, &Comparing::baselineEnded);
    protectInputs(runner_);
    connect(&bench.document, &Document::opened, this, &Comparing::unpin);
    for (const auto signal : {&Selection::baselineChanged, &Selection::traceReplaced}) {
        connect(&bench.selection, signal, this, &Comparing::updateActions);
        connect(&bench.selection, signal, this, &Comparing::arrive, Qt::QueuedConnection);
    }
    bench.waitFor([this] {
        return isRunning_ || bench_.selection.isBusy() ||
               (arrival_ != Arrival::Nothing && bench_.selection.runDiff());
    });
    updateActions();
}

Comparing &Comparing::of(Workbench &bench) {
    return *bench.owner().findChild<Comparing *>();
}

void Comparing::updateActions() {
    const Selection &selection = bench_.selection;
    unpin_->setEnabled(selection.baseline() || isRunning_ || isRestored_);
    results_->setEnabled(selection.baseline() && selection.trace().hasInput());
    for (QAction *action : std::as_const(needDiff_))
        action->setEnabled(selection.runDiff());
}

void Comparing::pin() {
    const Document &document = bench_.document;
    Selection &selection = bench_.selection;
    if (document.isBusy() || document.run()->wasCancelled()) {
        // The next edit would cut this run short, so the baseline gets one of its own.
        runner_.limits = document.limits;
        openRun(runner_, runOf(document), {document.request().disabled});
        startBaseline(Arrival::Results);
        emit repinned();
        return;
    }
    if (cameToNothing(document)) {
        bench_.showError(tr("there is no run to pin, since the last one could not start"));
        return;
    }
    const bool showsResults = selection.isWholeRun() || selection.comparesRuns();
    unpin();
    selection.setBaseline(baselineOf(document));
    emit repinned();
    if (showsResults)
        selection.compareResults();
    bench_.showNews(
        tr("Pinned. Now change the pipeline, a setting or the file; Ctrl+J shows what difference it makes."));
}

void Comparing::unpin() {
    runner_.open({}, {});
    isRunning_ = isRestored_ = false;
    arrival_ = Arrival::Nothing;
    wantedFunction_.reset();
    if (bench_.selection.baseline())
        bench_.selection.setBaseline(nullptr);
    updateActions();
}

void Comparing::askForFile() {
    auto *dialog = new QFileDialog(&bench_.frame(), tr("Compare with file"),
                                   QFileInfo(QString::fromStdString(bench_.document.input().path)).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &Comparing::compareWithPath);
    dialog->open();
}

void Comparing::compareWithPath(const QString &path) {
    Result<Input> input = readInput(path);
    if (!input) {
        bench_.showError(QString::fromStdString(input.failure().message));
        return;
    }
    runner_.limits = bench_.document.limits;
    if (isSaved(*input)) {
        Result<Opening> opening = prepareOpening(std::move(*input), {});
        if (!opening)
            bench_.showError(QString::fromStdString(opening.failure().message));
        if (!opening || !settleRequests(bench_, *opening, {}))
            return;
        openRun(runner_, takeRun(opening->saved));
        protectBaseline(bench_, runner_, {}, path);
        startBaseline(Arrival::Difference);
        emit repinned();
        return;
    }
    // It gets what the open file gets, but for what was written for that file's functions.
    Settings settings = bench_.document.settings();
    settings.edits.clear();
    settings.isolation = {};
    if (const Input &own = bench_.document.input();
        input->language() != own.language() || own.isLog() || input->isLog())
        settings = settingsFor(*input, {.passes = ""});
    else if (const Stage stage = sourceStage(settings.pipeline);
             isUnedited(settings.pipeline) && settings.skips.empty())
        closeStages(settings, stage, stage); // A preset may hold other passes for this file's target.
    runner_.open(std::move(*input), std::move(settings));
    dropPassesIfEmpty(runner_);
    startBaseline(Arrival::Difference);
    emit repinned();
}

void Comparing::compareWith(const RunOptions &options) {
    if (!bench_.document.isOpen())
        return;
    if (dropPassesIfEmpty(bench_.document))
        bench_.document.start();
    std::vector<std::string> warnings;
    if (const std::optional<Failure> failure = openFile(runner_, options, warnings)) {
        bench_.showError(QString::fromStdString(failure->message));
        return;
    }
    for (const std::string &warning : warnings)
        bench_.showWarning(QString::fromStdString(warning));
    dropPassesIfEmpty(runner_);
    protectBaseline(bench_, runner_, options, QString::fromStdString(options.file));
    startBaseline(options.step ? Arrival::Nothing : Arrival::Difference);
    wantedFunction_ = options.function;
}

void Comparing::restore(SavedRun baseline) {
    runner_.limits = bench_.document.limits;
    openRun(runner_, std::move(baseline));
    isRestored_ = true;
    isRunning_ = true;
    runner_.start();
    updateActions();
}

std::optional<SavedRun> Comparing::saved() const {
    if (isRunning_ || isRestored_)
        return runOf(runner_);
    if (const Baseline *baseline = bench_.selection.baseline())
        return SavedRun{baseline->input, baseline->compiled, baseline->settings};
    return std::nullopt;
}

void Comparing::startBaseline(Arrival arrival) {
    isRestored_ = false;
    arrival_ = arrival;
    wantedFunction_.reset();
    isRunning_ = true;
    runner_.start();
    updateActions();
    bench_.showNews(tr("Running the baseline, %1…").arg(displayed(runner_.input().name)));
}

void Comparing::baselineEnded() {
    isRunning_ = false;
    const std::optional<Failure> failure = runner_.failure();
    if (cameToNothing(runner_)) {
        arrival_ = Arrival::Nothing;
        bench_.showError(
            tr("there is nothing to compare with: %1").arg(QString::fromStdString(failure->message)));
        updateActions();
        return;
    }
    if (failure)
        bench_.showWarning(
            tr("the baseline is incomplete: %1").arg(QString::fromStdString(failure->message)));
    bench_.showNews({});
    if (bench_.selection.comparesRuns() && arrival_ == Arrival::Nothing)
        arrival_ = Arrival::Results;
    bench_.selection.setBaseline(baselineOf(runner_));
}

void Comparing::arrive() {
    Selection &selection = bench_.selection;
    const RunDiff *diff = selection.runDiff();
    if (!diff || isRunning_)
        return;
    const Arrival arrival = std::exchange(arrival_, Arrival::Nothing);
    const std::optional<std::string> wanted = std::exchange(wantedFunction_, std::nullopt);
    if (arrival == Arrival::Nothing || (arrival == Arrival::Results && !selection.isWholeRun()))
        return;
    const Part *part = wanted ? diff->find(*wanted) : nullptr;
    if (wanted && !part)
        bench_.showError(tr("neither side has a function named '%1'").arg(displayed(*wanted)));
    if (const Part *shown = diff->find(selection.function());
        !part && arrival == Arrival::Difference &&
        (!shown || shown->id == ValueId::None || shown->verdict != RunDiff::Verdict::Changed))
        part = firstDifference(*diff);
    if (part)
        selection.setFunction(part->id);
    selection.compareResults();
}

void Comparing::goToDivergence() {
    if (const std::optional<Divergence> &divergence = bench_.selection.runDiff()->module().divergence)
        bench_.selection.compareAt(*divergence);
    else
        bench_.showNews(tr("The two runs do not diverge: they make the same changes in the same order."));
}

void Comparing::goToDifferentFunction(int direction) {
    Selection &selection = bench_.selection;
    const std::vector<Part> &parts = selection.runDiff()->parts;
    const auto count = std::ssize(parts);
    const auto at = std::ranges::find(parts, selection.after().function, &Part::id) - parts.begin();
    for (int distance = 1; distance <= count; ++distance)
        if (const Part &part = parts[(at + count + std::ptrdiff_t{direction} * distance) % count];
            part.differs()) {
            selection.setFunction(part.id);
            selection.compareResults();
            return;
        }
    bench_.showNews(tr("The results are the same."));
}

} // namespace irscope
