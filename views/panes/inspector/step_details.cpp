#include "views/panes/inspector/step_details.h"

#include "analysis/explain/remarks.h"
#include "demangle/readable_names.h"
#include "io/shell.h"
#include "pipeline/edit.h"
#include "pipeline/explanations.h"
#include "pipeline/stages.h"
#include "views/widgets/facts_view.h"
#include "views/widgets/function_name.h"
#include "views/widgets/style.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QTextBrowser>
#include <QToolButton>

namespace irscope {
namespace {

constexpr std::size_t maxNames = 12;
constexpr std::size_t maxRemarks = 30;

/// Builds the pane's HTML, and escapes all text that is added.
class Page {
public:
    explicit Page(const Appearance &appearance) : appearance(appearance) {}

    void title(const QString &text) { html_ += "<h3 style='margin:0'>" + text.toHtmlEscaped() + "</h3>"; }

    void paragraph(const QString &text) {
        if (!text.isEmpty())
            html_ += "<p style='margin:4px 0 0 0'>" + text.toHtmlEscaped() + "</p>";
    }

    void field(const QString &name, const QString &value, const QColor &colour = {}) {
        if (!value.isEmpty())
            addField(name, value.toHtmlEscaped(), colour);
    }

    void code(const QString &name, const QString &text) {
        if (!text.isEmpty())
            addField(name, codeHtml(text));
    }

    void link(const QString &name, const QString &text) {
        addField(name, QStringLiteral("<a href='go:' style='color:%1'>%2</a>")
                           .arg(appearance.theme().accent.name(), text.toHtmlEscaped()));
    }

    [[nodiscard]] const QString &html() const { return html_; }

    const Appearance &appearance;

private:
    void addField(const QString &name, const QString &html, const QColor &colour = {}) {
        html_ += QStringLiteral("<p style='margin:9px 0 0 0; white-space:pre-wrap'><span "
                                "style='color:%1'>%2</span><br>%3</p>")
                     .arg((colour.isValid() ? colour : appearance.theme().dimText).name(),
                          name.toHtmlEscaped(), html);
    }

    QString html_;
};

QString duration(double microseconds) {
    return microseconds < 1e6 ? QObject::tr("%1 ms").arg(microseconds / 1e3, 0, 'f', 2)
                              : QObject::tr("%1 s").arg(microseconds / 1e6, 0, 'f', 2);
}

QString outcomeOf(const Appearance &appearance, const Trace &trace, StepIndex index) {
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
                     .arg(functionName(appearance, trace, isPreamble ? ValueId::None : id, index).left(120));
    }
    names.removeDuplicates(); // MLIR's module has several parts.
    if (step.changed.size() > maxNames)
        names << QObject::tr("and %L1 more").arg(step.changed.size() - maxNames);
    return names.isEmpty() ? QObject::tr("Changed nothing") : names.join('\n');
}

/// Adds the remarks, first those on `function`, and the output.
void addOutput(Page &page, const Trace &trace, StepIndex step, ValueId function) {
    const Trace::StepOutput &output = trace.outputOf(step);
    std::vector<const Remark *> remarks;
    for (const bool isOnFunction : {true, false})
        for (const Remark &remark : output.remarks)
            if ((remark.functionId == function) == isOnFunction && remarks.size() < maxRemarks)
                remarks.push_back(&remark);
    const Theme &theme = page.appearance.theme();
    for (const Remark *remark : remarks) {
        const bool isMissed = remark->kind == Remark::Kind::Missed;
        page.field((isMissed ? QObject::tr("Not done in %1") : QObject::tr("Remark on %1"))
                       .arg(page.appearance.nameOf(remark->function)),
                   page.appearance.nameOf(messageWithLines(trace, *remark)),
                   isMissed                               ? theme.changed
                   : remark->kind == Remark::Kind::Passed ? theme.added
                                                          : theme.dimText);
    }
    if (output.remarks.size() > maxRemarks)
        page.field(QObject::tr("%L1 more remarks").arg(output.remarks.size() - maxRemarks),
                   QObject::tr("The Diff tab and the Remarks pane show all."));
    if (StepDetails::holds(output.output))
        page.code(QObject::tr("Output"), StepDetails::textOf(output.output, page.appearance).trimmed());
    else
        page.link(QObject::tr("Output"), QObject::tr("Show all of it"));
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

void describeStep(Page &page, const Selection &selection, const Document &document) {
    const Trace &trace = selection.trace();
    const StepIndex index = selection.step();
    const Appearance &appearance = page.appearance;
    const Step &step = trace[index];
    page.title(displayName(trace[step.start.pass]));
    const PassNode *node = findNode(document.settings().pipeline, step.start.node);
    // A step of a log, or one that runs inside another, has no node. The code before it has its language.
    const std::span<const ValueId> members = trace.members(previous(index));
    const Version *code = members.empty() ? nullptr : trace.versionAt(members.front(), previous(index));
    const PassNode pass{.name = trace[step.start.pass],
                        .stage = node ? node->stage : stageOf(code ? code->language : Language::Llvm)};
    page.paragraph(displayName(explain(pass, document.host().passes)));
    QString unit = step.start.functions.size() == 1
                       ? functionName(appearance, trace, step.start.functions.front(), index)
                       : appearance.nameOf(trace[step.start.unit]);
    if (step.start.level == Level::Loop)
        unit = (step.start.loop == TextId::Empty
                    ? QObject::tr("a loop")
                    : QObject::tr("the loop at %1").arg(appearance.nameOf(trace[step.start.loop]))) +
               QObject::tr(" in %1").arg(unit);
    page.field(QObject::tr("Step %1, on").arg(number(index)), unit.left(400));
    page.field(QObject::tr("In the module of"), appearance.nameOf(trace[step.start.kernel]));
    page.field(QObject::tr("Result"), outcomeOf(appearance, trace, index));
    page.field(QObject::tr("The module is invalid after it"),
               QString::fromStdString(trace[step.validationError]), appearance.theme().changed);
    if (const ValueId function = selection.function(); changes(step, function))
        page.field(QObject::tr("Instructions"), QObject::tr("%L1 → %L2")
                                                    .arg(sizeAt(trace, function, previous(index)))
                                                    .arg(sizeAt(trace, function, index)));
    addOutput(page, trace, index, selection.function());
    if (!step.failed && !step.skipped() && step.start.runReason != RunReason::Logged &&
        pass.stage != Stage::Mlir)
        page.field(QObject::tr("Time"), duration(step.microseconds));
    if (const std::uint32_t bisectNumber = bisectNumberOf(trace, index, document))
        page.field(QObject::tr("opt-bisect number"), QString::number(bisectNumber));
    if (node && !node->isContainer()) {
        page.code(QObject::tr("Parameters"), displayName(node->parameters).replace(';', '\n').trimmed());
        page.field(QObject::tr("Set by the preset"), displayName(node->hiddenOptions));
    }
    page.field(QObject::tr("Cannot be skipped"),
               displayName(whyNotSkippable(step.start.runReason, trace[step.start.pass])));
}

void describeRun(Page &page, const Selection &selection, StepDetails::Sums &sums, const Document &document) {
    const Trace &trace = selection.trace();
    const StepIndex reached = selection.reached();
    for (; sums.last < reached; sums.last = next(sums.last)) {
        sums.changed += changes(trace[next(sums.last)], ValueId::None);
        sums.microseconds += trace[next(sums.last)].microseconds;
    }
    page.title(QObject::tr("Whole run"));
    page.field(QObject::tr("Steps"),
               QObject::tr("%L1, of which %L2 changed something").arg(number(reached)).arg(sums.changed));
    const auto sizesOf = [&](ValueId function) {
        QString sizes = QObject::tr("%L1 → %L2")
                            .arg(sizeAt(trace, function, StepIndex::Input))
                            .arg(sizeAt(trace, function, selection.lastOptimised()));
        if (selection.lastOptimised() != reached)
            sizes += QObject::tr(", and %L1 generated").arg(sizeAt(trace, function, reached));
        return sizes;
    };
    if (selection.function() != ValueId::None)
        page.field(QObject::tr("Instructions in the function"), sizesOf(selection.function()));
    page.field(QObject::tr("Instructions in the module"), sizesOf(ValueId::None));
    QString advice =
        QObject::tr("Click a step in the list to see what it did. Down and Up walk through the steps.");
    if (trace[reached].start.runReason != RunReason::Logged) {
        if (!document.input().isMlir()) // Its program gives no times.
            page.field(QObject::tr("Time in passes"), duration(sums.microseconds));
        advice += QObject::tr(" Untick or drag a pass to see its effect.");
    }
    page.code(QObject::tr("Command in use"), displayName(shellJoin(document.host().command)));
    page.field(QObject::tr("Optimiser"), displayName(document.host().spirvTools));
    page.field(QObject::tr("What next"), advice);
}

} // namespace

StepDetails::StepDetails(const Document &document, Selection &selection, const Appearance &appearance,
                         const QList<QAction *> &actions)
    : document_(document), selection_(selection), appearance_(appearance), text_(new QTextBrowser) {
    setNames(*text_, "details", tr("This step"));
    text_->setFrameShape(QFrame::NoFrame);
    text_->setOpenLinks(false);
    text_->document()->setDocumentMargin(9);
    auto *buttons = new QVBoxLayout;
    buttons->setContentsMargins(4, 3, 4, 3);
    for (QAction *action : actions) {
        QToolButton *button = buttonFor(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        buttons->addWidget(button);
    }
    layOutPane(*this, {text_, makeDivider(), buttons}, 0, {});
    connect(text_, &QTextBrowser::anchorClicked, this, &StepDetails::outputRequested);
    connect(&selection, &Selection::traceReplaced, this, [this] { sums_ = {}; });
    connect(&selection, &Selection::locationChanged, this, &StepDetails::refresh);
    connect(&selection, &Selection::traceGrew, this, [this] {
        if (selection_.isWholeRun())
            refresh();
    });
    connect(&document, &Document::hostChanged, this, &StepDetails::refresh);
    connect(&appearance, &Appearance::changed, this, &StepDetails::refresh);
}

QString StepDetails::textOf(std::string_view output, const Appearance &appearance) {
    return QString::fromStdString(appearance.readable().shortNames ? readableName(output)
                                                                   : std::string(output));
}

bool StepDetails::holds(std::string_view output) {
    return output.size() <= 160 && std::ranges::count(output, '\n') <= 3;
}

void StepDetails::refresh() {
    const Trace &trace = selection_.trace();
    Page page(appearance_);
    if (trace.hasInput() && selection_.isWholeRun()) {
        describeRun(page, selection_, sums_, document_);
    } else if (trace.hasInput() && selection_.step() == StepIndex::Input) {
        page.title(tr("Input"));
        page.field(tr("File"), displayName(document_.input().name));
        page.code(tr("Command in use"), displayName(shellJoin(document_.host().command)));
        page.code(tr("Compiler flags"), displayName(shellJoin(document_.settings().compilerFlags)));
        page.code(tr("LLVM options"), displayName(shellJoin(document_.settings().llvmOptions)));
        addOutput(page, trace, StepIndex::Input, selection_.function());
    } else if (trace.hasInput()) {
        describeStep(page, selection_, document_);
    }
    text_->setHtml(page.html());
}

} // namespace irscope
