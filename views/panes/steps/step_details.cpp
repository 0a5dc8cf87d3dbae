#include "views/panes/steps/step_details.h"

#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/explanations.h"
#include "render/theme.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QTextBrowser>
#include <QToolButton>

namespace irscope {
namespace {

constexpr std::size_t maxNames = 12;
constexpr std::size_t maxRemarks = 30;
constexpr std::size_t longestOutput = 20'000;

/// Builds the pane's HTML, and escapes all text that is added.
class Page {
public:
    void title(const QString &text) { html_ += "<h3 style='margin:0'>" + text.toHtmlEscaped() + "</h3>"; }

    void paragraph(const QString &text) {
        if (!text.isEmpty())
            html_ += "<p style='margin:3px 0 0 0'>" + text.toHtmlEscaped() + "</p>";
    }

    void field(const QString &name, const QString &value) {
        if (!value.isEmpty())
            html_ += "<p style='margin:7px 0 0 0; white-space:pre-wrap'><b>" + name.toHtmlEscaped() +
                     "</b><br>" + value.toHtmlEscaped() + "</p>";
    }

    [[nodiscard]] const QString &html() const { return html_; }

private:
    QString html_;
};

QString duration(double microseconds) {
    return microseconds < 1e6 ? QObject::tr("%1 ms").arg(microseconds / 1e3, 0, 'f', 2)
                              : QObject::tr("%1 s").arg(microseconds / 1e6, 0, 'f', 2);
}

QString outcomeOf(const Trace &trace, StepIndex index) {
    const Step &step = trace[index];
    if (step.failed)
        return QObject::tr("Failed. What it had changed by then is not recorded.");
    if (step.start.runReason == RunReason::SkippedOptnone)
        return QObject::tr("skipped: optnone");
    if (step.start.runReason == RunReason::SkippedByOption)
        return QObject::tr("Skipped by an LLVM option");
    if (step.skipped())
        return QObject::tr("Skipped at your request");
    if (step.changedWithoutDump && step.changed.empty())
        return QObject::tr("changed, no dump");
    QStringList names;
    for (const ValueId id : std::span(step.changed).first(std::min(step.changed.size(), maxNames))) {
        const bool isPreamble = trace.versionNear(id, index)->kind == Version::Kind::Preamble;
        names << (!trace.versionAt(id, index)             ? QObject::tr("Removed %1")
                  : !trace.versionAt(id, previous(index)) ? QObject::tr("Created %1")
                                                          : QObject::tr("Changed %1"))
                     .arg(functionTitle(trace, isPreamble ? ValueId::None : id, index).left(120));
    }
    if (step.changed.size() > maxNames)
        names << QObject::tr("and %L1 more").arg(step.changed.size() - maxNames);
    return names.isEmpty() ? QObject::tr("Changed nothing") : names.join('\n');
}

void addOutput(Page &page, const Trace::StepOutput &output) {
    for (const Remark &remark : std::span(output.remarks).first(std::min(output.remarks.size(), maxRemarks)))
        page.field((remark.kind == Remark::Kind::Missed ? QObject::tr("Not done in %1")
                                                        : QObject::tr("Remark on %1"))
                       .arg(displayName(remark.function)),
                   displayName(remark.message));
    if (output.remarks.size() > maxRemarks)
        page.field(QObject::tr("%L1 more remarks").arg(output.remarks.size() - maxRemarks),
                   QObject::tr("The Text tab and irscope-cli remarks show all."));
    const QString rest = output.output.size() > longestOutput
                             ? QObject::tr("\n… irscope-cli steps prints the rest")
                             : QString();
    page.field(QObject::tr("Output"), QString::fromStdString(output.output.substr(0, longestOutput)) + rest);
}

/// opt counts the inliner's wrapper of a preset, but an edited pipeline has none. A run that resumed from a
/// checkpoint may have counted it before the edit, so there the numbered steps are counted again.
std::uint32_t bisectNumberOf(const Trace &trace, StepIndex index, const Document &document) {
    const std::uint32_t recorded = trace[index].start.bisectNumber;
    const bool resumed = document.run() && document.run()->resumedAfter() != StepIndex::Input;
    if (recorded == 0 || !resumed || isUnedited(document.settings().pipeline))
        return recorded;
    std::uint32_t count = 0;
    for (StepIndex step{1}; step <= index; step = next(step))
        count += trace[step].start.bisectNumber != 0;
    return count;
}

void describeStep(Page &page, const Trace &trace, StepIndex index, const Document &document) {
    const Step &step = trace[index];
    page.title(displayName(trace[step.start.pass]));
    const PassNode *node = findNode(document.settings().pipeline, step.start.node);
    const bool isSpirvOpt = node && node->stage == Stage::OptimiseSpirv;
    page.paragraph(
        displayName(explain(trace[step.start.pass], isSpirvOpt ? Language::Spirv : Language::Llvm)));
    QString unit = step.start.functions.size() == 1
                       ? functionTitle(trace, step.start.functions.front(), index)
                       : displayName(trace[step.start.unit]);
    if (step.start.level == Level::Loop)
        unit = (step.start.loop == TextId::Empty
                    ? QObject::tr("a loop")
                    : QObject::tr("the loop at %1").arg(displayName(trace[step.start.loop]))) +
               QObject::tr(" in %1").arg(unit);
    page.field(QObject::tr("Step %1, on").arg(number(index)), unit.left(400));
    page.field(QObject::tr("In the module of the kernel"), displayName(trace[step.start.kernel]));
    page.field(QObject::tr("Result"), outcomeOf(trace, index));
    if (!step.failed && !step.skipped() && step.start.runReason != RunReason::Logged)
        page.field(QObject::tr("Time"), duration(step.microseconds));
    if (const std::uint32_t bisectNumber = bisectNumberOf(trace, index, document))
        page.field(QObject::tr("opt-bisect number"), QString::number(bisectNumber));
    if (node && !node->isContainer()) {
        page.field(QObject::tr("Parameters"), displayName(node->parameters).replace(';', '\n').trimmed());
        page.field(QObject::tr("Set by the preset"), displayName(node->hiddenOptions));
    }
    page.field(QObject::tr("Cannot be skipped"),
               displayName(whyNotSkippable(step.start.runReason, trace[step.start.pass])));
    addOutput(page, trace.outputOf(index));
}

void describeRun(Page &page, const Trace &trace, StepIndex reached, StepDetails::Sums &sums) {
    for (; sums.last < reached; sums.last = next(sums.last)) {
        sums.changed += changes(trace[next(sums.last)], ValueId::None);
        sums.microseconds += trace[next(sums.last)].microseconds;
    }
    page.title(QObject::tr("Whole run"));
    page.field(QObject::tr("Steps"),
               QObject::tr("%L1, of which %L2 changed something").arg(number(reached)).arg(sums.changed));
    page.field(
        QObject::tr("Instructions in the module"),
        QObject::tr("%L1 → %L2").arg(trace[StepIndex::Input].moduleSize).arg(trace[reached].moduleSize));
    QString advice = QObject::tr("Down and Up walk through the steps. Space swaps text and graph.");
    if (trace[reached].start.runReason != RunReason::Logged) {
        page.field(QObject::tr("Time in passes"), duration(sums.microseconds));
        advice += QObject::tr(" Disable or move a pass to see its effect.");
    }
    page.field(QObject::tr("What next"), advice);
}

} // namespace

StepDetails::StepDetails(const Document &document, Selection &selection, const QList<QAction *> &actions)
    : document_(document), selection_(selection), text_(new QTextBrowser) {
    setNames(*text_, "details", tr("This step"));
    text_->document()->setDocumentMargin(7);
    auto *buttons = new QHBoxLayout;
    for (QAction *action : actions)
        buttons->addWidget(buttonFor(action));
    buttons->addStretch();
    layOutPane(*this, {text_, buttons});
    connect(&selection, &Selection::traceReplaced, this, [this] { sums_ = {}; });
    connect(&selection, &Selection::locationChanged, this, &StepDetails::refresh);
}

void StepDetails::refresh() {
    const Trace &trace = selection_.trace();
    Page page;
    if (trace.hasInput() && selection_.isWholeRun()) {
        describeRun(page, trace, selection_.reached(), sums_);
    } else if (trace.hasInput() && selection_.step() == StepIndex::Input) {
        page.title(tr("Input"));
        page.field(tr("File"), displayName(document_.input().name));
        page.field(tr("Compiler flags"), displayName(shellJoin(document_.settings().compilerFlags)));
        page.field(tr("LLVM options"), displayName(shellJoin(document_.settings().llvmOptions)));
        addOutput(page, trace.outputOf(StepIndex::Input));
    } else if (trace.hasInput()) {
        describeStep(page, trace, selection_.step(), document_);
    }
    text_->setHtml(page.html());
}

} // namespace irscope
