#include "views/tools/plugins/step_checker.h"

#include "debugging/check/check_facts.h"

#include <QAction>
#include <QPointer>

namespace irscope {

StepChecker::StepChecker(Workbench &workbench, QAction &toggle)
    : QObject(&workbench.owner()), workbench_(workbench), toggle_(toggle) {
    const Document &document = workbench.document;
    connect(&toggle, &QAction::toggled, this, &StepChecker::start);
    connect(&document, &Document::opened, this, [this] { toggle_.setChecked(false); });
    connect(&document, &Document::runStarted, this, [this] { task_ = {}; });
    connect(&document, &Document::finished, this, &StepChecker::start);
    workbench.waitFor([self = QPointer(this)] { return self && self->task_.isRunning(); });
}

void StepChecker::start() {
    const Document &document = workbench_.document;
    task_ = {};
    workbench_.selection.clearFaults();
    if (!toggle_.isChecked() || !document.run() || document.isBusy() || !document.run()->trace()->hasInput())
        return;
    if (document.input().confined)
        return workbench_.showWarning(
            tr("The steps are not checked, since that runs the code of a document that is not trusted."));
    wrong_ = undecided_ = 0;
    workbench_.showStatus(tr("Checking the steps of the plugins"));
    task_ = checkPluginSteps(document, [this, trace = document.run()->trace()](StepIndex step,
                                                                               const CheckResult &result) {
        undecided_ += result.verdict == Verdict::Unknown || result.functions.empty();
        if (result.verdict != Verdict::Miscompiled)
            return workbench_.showStatus(tr("Checked step %1").arg(number(step)));
        std::string text = summaryOf(result, *trace);
        std::vector<NamedValue> values = result.arguments;
        values.insert(values.end(), result.otherInputs.begin(), result.otherInputs.end());
        for (const NamedValue &value : values)
            text += (&value == values.data() ? " With " : ", ") + value.name + " = " + value.value;
        text +=
            (values.empty() ? " Before, " : ": before, ") + result.before + "; after, " + result.after + '.';
        workbench_.selection.markFault(trace, step, text);
        if (wrong_++ == 0)
            workbench_.showWarning(workbench_.appearance.nameOf(text));
    });
    task_.start([this](const Result<std::size_t> &count) {
        if (!count)
            return workbench_.showWarning(QString::fromStdString(count.failure().message));
        workbench_.showStatus(tr("Steps of plugins that change the code: %1. Wrong: %2. Undecided: %3.")
                                  .arg(*count)
                                  .arg(wrong_)
                                  .arg(undecided_));
    });
}

} // namespace irscope
