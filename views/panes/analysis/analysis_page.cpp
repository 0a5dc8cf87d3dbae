#include "views/panes/analysis/analysis_page.h"

#include "analysis/diff/structure.h"
#include "analysis/explain/inlining.h"
#include "analysis/explain/origin_facts.h"
#include "views/shell/workbench.h"
#include "views/widgets/view.h"
#include "views/widgets/widgets.h"

namespace irscope {
namespace {

void addAll(Facts &facts, Facts more) {
    std::ranges::move(more, std::back_inserter(facts));
}

} // namespace

AnalysisPage::AnalysisPage(const Document &document, Selection &selection, const Appearance &appearance)
    : FactsView(selection, appearance), document_(document), selection_(selection) {
    setNames(*this, "analysis", tr("Analysis"));
    for (QTimer *timer : {&refreshing_, &asking_})
        timer->setSingleShot(true);
    refreshing_.callOnTimeout(this, &AnalysisPage::refresh);
    asking_.callOnTimeout(this, &AnalysisPage::ask);
    const auto soon = [this] { refreshing_.start(0); };
    const auto forget = [this] {
        module_.reset();
        sources_.reset();
        asking_.stop();
        reading_.cancel();
        subject_ = {};
        accesses_ = {};
        refreshing_.start(0);
    };
    for (const auto signal : {&Selection::locationChanged, &Selection::focusChanged})
        connect(&selection, signal, this, soon);
    connect(&document, &Document::finished, this, soon);
    connect(&document, &Document::runStarted, this, forget);
    connect(&selection, &Selection::traceReplaced, this, forget);
}

bool AnalysisPage::isBusy() const {
    return refreshing_.isActive() || asking_.isActive() || reading_.isRunning() ||
           (module_ && module_->isBusy());
}

void AnalysisPage::showEvent(QShowEvent *event) {
    FactsView::showEvent(event);
    refreshing_.start(0);
}

AnalysisPage::Subject AnalysisPage::findSubject() const {
    const Trace &trace = selection_.trace();
    const ValueId function = selection_.function();
    const ValueId value = selection_.value() == ValueId::None ? selection_.block() : selection_.value();
    const bool isRunOver = !document_.isBusy();
    if (!trace.hasInput() || isForeign(value))
        return {};
    if (const ValueId global = value == ValueId::None ? function : value; !trace.history(global).empty())
        return std::ranges::count(trace.functions(), global) > 0
                   ? Subject{.function = global, .value = global, .isRunOver = isRunOver}
                   : Subject();
    // The step may have deleted the value, and the assembly is shown beside every step.
    InstructionPrinter printer(trace);
    for (const StepIndex step : {selection_.step(), selection_.base(), selection_.reached()})
        if (const Version *version = trace.versionAt(function, step)) {
            printer.setVersion(*version, step);
            if (isRegister(value) ? version->language == Language::Machine : printer.find(value).has_value())
                return {function,
                        value,
                        step,
                        {selection_.highlighted().begin(), selection_.highlighted().end()},
                        isRunOver};
        }
    return {};
}

void AnalysisPage::refresh() {
    if (!isVisible())
        return;
    const Subject subject = findSubject();
    if (subject.value != ValueId::None && subject == subject_)
        return;
    subject_ = subject;
    fromTrace_.clear();
    fromLlvm_.clear();
    asking_.stop();
    reading_.cancel();
    if (subject.value == ValueId::None)
        return setFacts({}, tr("Click a value, a load, a loop's block, a call or a function to see what LLVM "
                               "knows about it."));
    readTrace();
    const Version *version = selection_.trace().versionAt(subject.function, subject.step);
    const bool isLlvm = subject.value != subject.function && version->language == Language::Llvm;
    const QString whyNot = document_.whyNot(Capability::Export);
    const bool isSettled = selection_.isCurrent() && (subject.isRunOver || !selection_.isWholeRun());
    note_ = !isLlvm ? QString() : !whyNot.isEmpty() ? whyNot : tr("Asking LLVM's analyses…");
    if (isLlvm && whyNot.isEmpty() && !isSettled && subject.isRunOver)
        note_ = tr("This code is from before the last change, so LLVM's analyses cannot be asked about it.");
    if (isLlvm && whyNot.isEmpty() && isSettled)
        asking_.start(module_ && module_->step != subject.step ? 150 : 0);
    showAll();
}

void AnalysisPage::readTrace(ValueId loopHeader) {
    auto read = [trace = std::make_shared<const Trace>(selection_.trace()), subject = subject_, loopHeader,
                 lastOptimised = selection_.lastOptimised(), reached = selection_.reached()] {
        Facts facts;
        if (subject.value == subject.function) {
            facts = factsOf(*trace, subject.function, fateOf(*trace, subject.function, lastOptimised));
            addAll(facts, spillFactsOf(*trace, subject.function));
            return facts;
        }
        std::vector<ValueId> values = subject.sourceLine;
        values.insert(values.end(), {subject.value, loopHeader});
        SourceMap sources(*trace);
        facts = remarkFactsOf(*trace, *trace->versionAt(subject.function, subject.step), values,
                              !subject.sourceLine.empty() || loopHeader != ValueId::None, reached, sources);
        addAll(facts, originFactsOf(*trace, subject.function, subject.value, subject.step));
        return facts;
    };
    reading_.start(inBackground(std::move(read)), [this](Facts facts) {
        fromTrace_ = std::move(facts);
        showAll();
    });
}

void AnalysisPage::ask() {
    const Trace &trace = selection_.trace();
    const auto locals = std::make_shared<FunctionLocals>(trace, subject_.function, subject_.step);
    const LocalIndex value = locals->indexOf(subject_.value);
    if (value == LocalIndex::None) { // A debug record is not a value.
        note_.clear();
        return showAll();
    }
    const LocalIndex other = locals->indexOf(accesses_[accesses_[0] == subject_.value]);
    if (const StepIndex step =
            stepToAskAt(trace, document_.settings().pipeline, subject_.function, subject_.step);
        !module_ || module_->step != step)
        module_ = std::make_unique<ModuleAtStep>(document_, step);
    module_->ask(*locals, value, other,
                 [this, locals, other, asked = subject_](const Result<Explanation> &answer) {
                     if (asked == subject_)
                         answered(*locals, other, answer);
                 });
}

void AnalysisPage::answered(const FunctionLocals &locals, LocalIndex other,
                            const Result<Explanation> &answer) {
    if (!answer) {
        note_ = tr("LLVM's analyses gave no answer: %1").arg(displayName(answer.failure().message));
        return showAll();
    }
    if (!sources_)
        sources_.emplace(locals.trace);
    fromLlvm_ = factsOf(*answer, locals, other, *sources_);
    note_ = tr("Computed afresh after %1. A pass may have seen cached results, which can differ.")
                .arg(stepTitle(locals.trace, locals.step));
    if (fromLlvm_.empty())
        note_.prepend(tr("The analyses know nothing about this value. "));
    if (answer->accessesMemory && answer->alias.empty())
        note_.prepend(tr("Click another access to see whether the two alias. "));
    if (answer->accessesMemory && accesses_[0] != subject_.value)
        accesses_ = {subject_.value, accesses_[0]};
    if (answer->loop.header != LocalIndex::None)
        readTrace(locals.lineOf(answer->loop.header).target.value);
    showAll();
}

void AnalysisPage::showAll() {
    // For a source line, the remarks come before the analyses of its first instruction.
    Facts facts = subject_.sourceLine.empty() ? fromLlvm_ : fromTrace_;
    if (!subject_.sourceLine.empty() && !fromLlvm_.empty()) {
        const FunctionLocals locals(selection_.trace(), subject_.function, subject_.step);
        facts.push_back({tr("The line's first instruction").toStdString(),
                         {{locals.lineOf(locals.indexOf(subject_.value))}}});
    }
    addAll(facts, subject_.sourceLine.empty() ? fromTrace_ : fromLlvm_);
    const bool isEmpty = facts.empty() && note_.isEmpty() && !reading_.isRunning();
    setFacts(std::move(facts),
             isEmpty ? tr("No analysis or remark is about this line. History says where it came from.")
                     : note_);
}

void addAnalysis(Workbench &workbench) {
    auto *page = new AnalysisPage(workbench.document, workbench.selection, workbench.appearance);
    QAction *show =
        workbench.addPane("analysisPane", QObject::tr("Analysis"), Workbench::DockArea::Side, page,
                          QObject::tr("Anal&ysis of this value"), Qt::CTRL | Qt::SHIFT | Qt::Key_A);
    for (const ViewKind kind : {ViewKind::Result, ViewKind::Text})
        workbench.view(kind).addContextAction(show);
    workbench.waitFor([page] { return page->isBusy(); });
}

} // namespace irscope
