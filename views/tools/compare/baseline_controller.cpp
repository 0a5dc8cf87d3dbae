#include "views/tools/compare/baseline_controller.h"

#include "document/files.h"
#include "document/module_cache.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "views/shell/document_controller.h"
#include "views/shell/questions.h"
#include "views/shell/reading.h"
#include "views/shell/workbench.h"
#include "views/tools/command/compiler_menu.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"
#include "workspace/baseline_setup.h"
#include "workspace/input_protection.h"
#include "workspace/opening.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>

namespace irscope {
namespace {

using FunctionDiff = RunDiff::FunctionDiff;

/// The window's own document may also be the baseline, and can then still be saved.
void protectBaseline(Workbench &workbench, Document &runner, const RunOptions &options, const QString &path) {
    const QString own = workbench.documents().file();
    const bool isOwn = !own.isEmpty() && QFileInfo(own) == QFileInfo(path);
    protectWhileOpen(runner, options, isOwn ? QString() : path);
}

class BaselineChange : public QUndoCommand {
public:
    BaselineChange(Selection &selection, std::shared_ptr<const Baseline> before,
                   std::shared_ptr<const Baseline> after)
        : selection_(selection), before_(std::move(before)), after_(std::move(after)) {}

    void undo() override { selection_.setBaseline(before_); }
    void redo() override { selection_.setBaseline(after_); }

private:
    Selection &selection_;
    std::shared_ptr<const Baseline> before_;
    std::shared_ptr<const Baseline> after_;
};

bool isOnDisk(const Input &input) {
    const Result<Input> now = readInput(QString::fromStdString(input.path));
    return !input.path.empty() && now && now->bytes == input.bytes;
}

bool failedToStart(const Document &document) {
    return document.run()->failure() && document.run()->trace()->latest() == StepIndex::Input;
}

std::shared_ptr<const Baseline> baselineOf(const Document &document) {
    SavedRun run = runOf(document);
    return std::make_shared<Baseline>(
        Baseline{std::move(run.input), std::move(run.settings), document.run()->trace()});
}

/// Returns the first changed function, else one that only one run has, else the changed module, or null.
const FunctionDiff *firstDifference(const RunDiff &diff) {
    const std::span functions = std::span(diff.functionDiffs).subspan(1);
    auto found = std::ranges::find(functions, RunDiff::Status::Changed, &FunctionDiff::status);
    if (found == functions.end())
        found = std::ranges::find_if(functions, &FunctionDiff::differs);
    return found != functions.end() ? &*found : diff.module().differs() ? &diff.module() : nullptr;
}

} // namespace

BaselineController::BaselineController(Workbench &workbench)
    : QObject(&workbench.owner()), workbench_(workbench), toShow_(workbench.document, workbench.selection) {
    const auto add = [&](const char *name, const QString &text, const QKeySequence &keys, auto act) {
        QAction *action = actions_.emplace_back(makeAction(workbench.frame(), name, text, keys));
        connect(action, &QAction::triggered, this, act);
        return action;
    };
    workbench.requireInput(add("pinBaseline", tr("Pin this run as the baseline"),
                               Qt::CTRL | Qt::SHIFT | Qt::Key_B, &BaselineController::pin));
    workbench.requireInput(add("compareWithFile", tr("Compare with file…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O,
                               &BaselineController::askForFile));
    workbench.requireInput(add("compareWithFunction", tr("Compare with another function…"), {},
                               &BaselineController::askForFunction));
    auto *compilers = new CompilerMenu(
        workbench.document,
        [this](const std::string &compiler) {
            compareWithCompiler(compiler);
            if (isRunning_)
                emit baselinePinned();
        },
        &workbench.frame());
    compilers->setTitle(tr("Compare with another compiler"));
    QAction *otherCompiler = actions_.emplace_back(named("compareWithCompiler", compilers->menuAction()));
    otherCompiler->setEnabled(false);
    connect(&workbench.document, &Document::opened, this,
            [this, otherCompiler] { otherCompiler->setEnabled(!compilerOf(workbench_.document).empty()); });
    results_ = add("compareResults", tr("Compare with the baseline"), Qt::CTRL | Qt::Key_J,
                   &BaselineController::compareResults);
    needDiff_ = {add("firstDivergence", tr("Go to the first divergence"), Qt::CTRL | Qt::SHIFT | Qt::Key_J,
                     &BaselineController::goToDivergence),
                 add("widestGap", tr("Go to where the gap opens"), Qt::CTRL | Qt::SHIFT | Qt::Key_W,
                     [this] {
                         if (!goToGap(workbench_.selection.runDiff()->functionDiffs))
                             workbench_.showStatus(
                                 tr("There is no gap: every function ends up with the same operations."));
                     }),
                 add("swapBaseline", tr("Swap this run and the baseline"), {}, &BaselineController::swap),
                 add("nextDifference", tr("Next function that differs"), Qt::Key_F6,
                     [this] { goToDifferentFunction(1); }),
                 add("previousDifference", tr("Previous function that differs"), Qt::SHIFT | Qt::Key_F6,
                     [this] { goToDifferentFunction(-1); })};
    unpin_ = add("unpinBaseline", tr("Unpin the baseline"), Qt::CTRL | Qt::ALT | Qt::Key_B, [this] {
        unpin();
        emit baselinePinned();
    });

    connect(&runner_, &Document::finished, this, &BaselineController::baselineEnded);
    protectInputs(runner_);
    connect(&workbench.document, &Document::opened, this, &BaselineController::unpin);
    for (const auto signal : {&Selection::baselineChanged, &Selection::traceReplaced})
        connect(&workbench.selection, signal, this, &BaselineController::updateActions);
    workbench.waitFor([this] {
        return loading_.isRunning() || isRunning_ || workbench_.selection.isBusy() ||
               (toShow_.isBusy() && workbench_.selection.runDiff());
    });
    updateActions();
}

void BaselineController::updateActions() {
    const Selection &selection = workbench_.selection;
    unpin_->setEnabled(selection.baseline() || isRunning_ || isRestored_);
    results_->setEnabled(selection.baseline() && selection.trace().hasInput());
    for (QAction *action : std::as_const(needDiff_))
        action->setEnabled(selection.runDiff());
}

void BaselineController::pin() {
    const Document &document = workbench_.document;
    Selection &selection = workbench_.selection;
    if (document.isBusy() || document.run()->wasCancelled()) {
        // The next edit would cancel this unfinished run, so the baseline is run separately.
        loading_ = {};
        runner_.limits = document.limits;
        openRun(runner_, runOf(document), {document.request().disabled});
        startBaseline(ShowAfterCompare::Results);
        emit baselinePinned();
        return;
    }
    if (failedToStart(document))
        return workbench_.showError(tr("there is no run to pin, since the last one could not start"));
    const bool showsResults = selection.isWholeRun() || selection.comparesRuns();
    unpin();
    selection.setBaseline(baselineOf(document));
    emit baselinePinned();
    if (showsResults)
        selection.compareResults();
    workbench_.showStatus(
        tr("Pinned. Now change the pipeline, a setting or the file; Ctrl+J shows what difference it makes."));
}

void BaselineController::unpin() {
    loading_ = {};
    runner_.open({}, {});
    isRunning_ = isRestored_ = false;
    toShow_.cancel();
    if (workbench_.selection.baseline())
        workbench_.selection.setBaseline(nullptr);
    updateActions();
}

void BaselineController::askForFile() {
    auto *dialog = deletedOnClose(
        new QFileDialog(&workbench_.frame(), tr("Compare with file"),
                        QFileInfo(QString::fromStdString(workbench_.document.input().path)).path()));
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
        loading_ = loadChosenFile(path);
        loading_.start([this](bool isLoaded) {
            if (isLoaded)
                emit baselinePinned();
        });
    });
    dialog->open();
}

void BaselineController::askForFunction() {
    Selection &selection = workbench_.selection;
    if (selection.function() == ValueId::None || (!selection.baseline() && workbench_.document.isBusy()))
        return workbench_.showWarning(tr("choose a function to compare, once the run has ended"));
    const Trace &trace = selection.baseline() ? *selection.baseline()->trace : selection.trace();
    const std::string own = selection.trace().nameAt(selection.function(), selection.step());
    QMap<QString, std::string> symbols;
    for (const ValueId function : trace.functions())
        if (const std::string name = trace.nameAt(function, trace.latest()); name != own) {
            const QString title = workbench_.appearance.nameOf(name);
            symbols.insert(symbols.contains(title) ? displayName(name) : title,
                           name); // Overloads can look alike.
        }
    if (symbols.isEmpty())
        return workbench_.showWarning(tr("there is no other function to compare with"));
    auto *dialog = named("otherFunction", deletedOnClose(new QInputDialog(&workbench_.frame())));
    dialog->setWindowTitle(tr("Compare with another function"));
    dialog->setLabelText(selection.baseline()
                             ? tr("Compare the selected function with this one of the baseline:")
                             : tr("Compare the selected function with:"));
    dialog->setOption(QInputDialog::UseListViewForComboBoxItems);
    dialog->setComboBoxItems(symbols.keys());
    for (QWidget *list : dialog->findChildren<QWidget *>(Qt::FindDirectChildrenOnly))
        if (list->inherits("QComboBox") || list->inherits("QListView"))
            list->setAccessibleName(tr("Functions"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this, symbols](const QString &title) {
        if (!workbench_.selection.baseline())
            pin();
        if (!workbench_.selection.baseline())
            return;
        workbench_.selection.compareWithFunction(symbols.value(title));
        workbench_.showStatus(tr("Ctrl+Shift+J goes to where the two functions part ways."));
        leaveResultTab();
    });
    dialog->open();
}

Task<bool> BaselineController::loadChosenFile(QString path) {
    std::optional<PreparedInput> prepared =
        co_await readAndPrepare(workbench_, {.file = path.toStdString(), .compileCommands = "none"}, true);
    if (!prepared || !co_await askForPermissions(workbench_, *prepared, {}))
        co_return false;
    runner_.limits = workbench_.document.limits;
    if (prepared->isDocument) {
        openRun(runner_, takeRun(prepared->saved));
        protectBaseline(workbench_, runner_, {}, path);
        startBaseline(ShowAfterCompare::Difference);
        co_return true;
    }
    Input &input = prepared->saved.input;
    // Use the open file's settings, except those that refer to its functions.
    Settings settings = workbench_.document.settings();
    settings.edits.clear();
    settings.isolation = {};
    // A command names its own source file, so it cannot compile another.
    settings.module.clear();
    if (!std::exchange(settings.command, {}).empty()) {
        settings.directory.clear();
        settings.environment.clear();
    }
    if (const Input &own = workbench_.document.input(); input.language() != own.language() ||
                                                        !own.allows(Capability::Rerun) ||
                                                        !input.allows(Capability::Rerun))
        settings = settingsFor(input, {.passes = ""});
    else if (const Stage stage = sourceStage(settings.pipeline);
             isUnedited(settings.pipeline) && settings.skips.empty())
        resetStages(settings, stage, stage); // A preset may hold other passes for this file's target.
    runner_.open(std::move(input), std::move(settings));
    dropPassesIfEmpty(runner_);
    startBaseline(ShowAfterCompare::Difference);
    co_return true;
}

void BaselineController::compareWithCompiler(const std::string &compiler,
                                             std::optional<std::string> function) {
    Result<SavedRun> baseline = baselineWithCompiler(workbench_.document, compiler);
    if (!baseline)
        return workbench_.showError(QString::fromStdString(baseline.failure().message));
    unpin();
    runner_.limits = workbench_.document.limits;
    openRun(runner_, std::move(*baseline));
    startBaseline(ShowAfterCompare::Gap, std::move(function));
}

void BaselineController::swap() {
    Document &document = workbench_.document;
    const Baseline old = *workbench_.selection.baseline();
    const Input &input = document.input();
    if (old.input.confined != input.confined || document.isBusy())
        return workbench_.showWarning(
            document.isBusy() ? tr("the runs can be swapped once this one has ended")
                              : tr("only one of the two runs is trusted, so they cannot be swapped"));
    const auto own = baselineOf(document);
    const auto takeSettings = [this, settings = old.settings] {
        bool isRefused = false;
        const QObject listener;
        connect(&workbench_.document, &Document::editRefused, &listener, [&] { isRefused = true; });
        workbench_.document.edit(tr("Take the baseline's settings"),
                                 [&](Settings &changed) { changed = settings; });
        return !isRefused;
    };
    const auto finish = [this, takeSettings, own] {
        takeSettings();
        workbench_.selection.setBaseline(own);
        emit baselinePinned();
    };
    const bool isSameInput = std::tie(old.input.name, old.input.bytes, old.input.stream) ==
                             std::tie(input.name, input.bytes, input.stream);
    if (isSameInput && (old.settings == own->settings || (moduleFits(input, old.settings, own->settings) &&
                                                          old.input.compiled != own->input.compiled))) {
        workbench_.showWarning(
            tr("the runs cannot be swapped, since the baseline's headers, plugins or compiler are gone"));
    } else if (isSameInput) {
        document.undoStack().beginMacro(tr("Swap this run and the baseline"));
        if (takeSettings()) {
            unpin();
            document.undoStack().push(
                new BaselineChange(workbench_.selection, std::make_shared<Baseline>(old), own));
        }
        document.undoStack().endMacro();
        emit baselinePinned();
    } else if (input.confined || !isOnDisk(old.input))
        workbench_.showWarning(tr("the runs cannot be swapped, since no file holds the baseline's input"));
    else
        workbench_.documents().open(
            {.file = old.input.path,
             .passes = old.input.isLog() ? std::nullopt : std::optional(old.settings.pipeline.source),
             .compileCommands = "none"},
            finish);
}

void BaselineController::compareWith(const RunOptions &options) {
    if (dropPassesIfEmpty(workbench_.document))
        workbench_.document.start();
    loading_ = loadWithOptions(options);
    loading_.start([](bool) {});
}

Task<bool> BaselineController::loadWithOptions(RunOptions options) {
    std::optional<PreparedInput> prepared = co_await readAndPrepare(workbench_, options, false);
    if (!prepared)
        co_return false;
    runner_.limits = options.limits;
    openRun(runner_, takeRun(prepared->saved), std::move(prepared->pendingOptions));
    for (const std::string &warning : prepared->warnings)
        workbench_.showWarning(QString::fromStdString(warning));
    dropPassesIfEmpty(runner_);
    protectBaseline(workbench_, runner_, options, QString::fromStdString(options.file));
    startBaseline(options.step ? ShowAfterCompare::Nothing : ShowAfterCompare::Difference, options.function);
    co_return true;
}

void BaselineController::restore(SavedRun baseline) {
    runner_.limits = workbench_.document.limits;
    openRun(runner_, std::move(baseline));
    isRestored_ = true;
    isRunning_ = true;
    runner_.tracksLocations = workbench_.document.tracksLocations;
    runner_.start();
    updateActions();
}

std::optional<SavedRun> BaselineController::saved() const {
    if (isRunning_ || isRestored_)
        return runOf(runner_);
    if (const Baseline *baseline = workbench_.selection.baseline())
        return SavedRun{baseline->input, baseline->settings};
    return std::nullopt;
}

void BaselineController::startBaseline(ShowAfterCompare toShow, std::optional<std::string> function) {
    isRestored_ = false;
    isRunning_ = true;
    if (toShow == ShowAfterCompare::Nothing)
        toShow_.cancel();
    else
        toShow_.start(
            [this, toShow, function = std::move(function)] { return showComparison(toShow, function); });
    runner_.tracksLocations = workbench_.document.tracksLocations;
    runner_.start();
    updateActions();
    workbench_.showStatus(tr("Running the baseline, %1…").arg(displayName(runner_.input().name)));
}

void BaselineController::baselineEnded() {
    isRunning_ = false;
    const std::optional<Failure> failure = runner_.failure();
    if (failedToStart(runner_)) {
        toShow_.cancel();
        workbench_.showError(
            tr("there is nothing to compare with: %1").arg(QString::fromStdString(failure->message)));
        updateActions();
        return;
    }
    if (failure)
        workbench_.showWarning(
            tr("the baseline is incomplete: %1").arg(QString::fromStdString(failure->message)));
    workbench_.showStatus({});
    const bool wasComparing = workbench_.selection.comparesRuns();
    workbench_.selection.setBaseline(baselineOf(runner_));
    if (wasComparing && !toShow_.isBusy())
        toShow_.start([this] { return showComparison(ShowAfterCompare::Results, {}); });
}

bool BaselineController::showComparison(ShowAfterCompare toShow, const std::optional<std::string> &wanted) {
    Selection &selection = workbench_.selection;
    const RunDiff *diff = selection.runDiff();
    if (!diff || isRunning_)
        return false;
    if (toShow == ShowAfterCompare::Results && !selection.isWholeRun())
        return true;
    const FunctionDiff *entry = wanted ? diff->find(*wanted) : nullptr;
    if (wanted && !entry)
        workbench_.showError(tr("neither side has a function named '%1'").arg(displayName(*wanted)));
    if (toShow == ShowAfterCompare::Gap) {
        if (goToGap(entry ? std::span(entry, 1) : std::span(diff->functionDiffs)))
            return true;
        toShow = ShowAfterCompare::Difference;
    }
    if (const FunctionDiff *shown = diff->find(selection.function());
        !entry && toShow == ShowAfterCompare::Difference &&
        (!shown || shown->id == ValueId::None || shown->status != RunDiff::Status::Changed))
        entry = firstDifference(*diff);
    if (entry)
        selection.setFunction(entry->id);
    selection.compareResults();
    if (toShow == ShowAfterCompare::Difference)
        leaveResultTab();
    return true;
}

void BaselineController::compareResults() {
    workbench_.selection.compareResults();
    leaveResultTab();
}

void BaselineController::leaveResultTab() {
    if (workbench_.viewName() == "result")
        workbench_.showView("text");
}

void BaselineController::goToDivergence() {
    if (const std::optional<Divergence> &divergence = workbench_.selection.runDiff()->module().divergence) {
        workbench_.selection.compareAt(*divergence);
        leaveResultTab();
    } else {
        workbench_.showStatus(
            tr("The two runs do not diverge: they make the same changes in the same order."));
    }
}

bool BaselineController::goToGap(std::span<const FunctionDiff> functions) {
    Selection &selection = workbench_.selection;
    const std::vector<PassGap> gaps = gapsByPass(functions, *selection.baseline()->trace, selection.trace());
    if (gaps.empty())
        return false;
    const StepPair &pair = *gaps.front().widest;
    selection.compareAt(
        {.step = pair.run.step, .baselineStep = pair.baseline.step, .function = gaps.front().function->id});
    leaveResultTab();
    workbench_.showPane("bothRunsPane");
    return true;
}

void BaselineController::goToDifferentFunction(int direction) {
    Selection &selection = workbench_.selection;
    const std::vector<FunctionDiff> &functions = selection.runDiff()->functionDiffs;
    const auto count = std::ssize(functions);
    const auto at =
        std::ranges::find(functions, selection.after().function, &FunctionDiff::id) - functions.begin();
    for (int distance = 1; distance <= count; ++distance)
        if (const FunctionDiff &entry =
                functions[(at + count + std::ptrdiff_t{direction} * distance) % count];
            entry.differs()) {
            selection.setFunction(entry.id);
            compareResults();
            return;
        }
    workbench_.showStatus(tr("The results are the same."));
}

void addComparing(Workbench &workbench) {
    QMenu &menu = workbench.menu(Workbench::Menu::Investigate);
    menu.addSeparator();
    menu.addActions(workbench.baselines().actions());
    menu.addSeparator();
}

} // namespace irscope
