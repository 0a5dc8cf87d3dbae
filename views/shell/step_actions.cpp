#include "views/shell/step_actions.h"

#include "render/theme.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

namespace irscope {

StepActions::StepActions(Document &document, Selection &selection, ListedSteps &steps)
    : document_(document), selection_(selection) {
    const auto move = [&](const char *image, const QString &text, const QKeySequence &keys, auto act) {
        QAction *action = moves.emplace_back(new QAction(icon(image), text, this));
        action->setShortcut(keys);
        action->setToolTip(QStringLiteral("%1 (%2)").arg(text, keys.toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, act);
    };
    move("first", tr("Input"), Qt::Key_Home, [&selection] { selection.goTo(StepIndex::Input); });
    move("previous", tr("Previous step"), Qt::Key_Up, [&steps] { steps.walk(-1); });
    move("next", tr("Next step"), Qt::Key_Down, [&steps] { steps.walk(1); });
    move("last", tr("Whole run"), Qt::Key_End, [&selection] { selection.showWholeRun(); });

    skip->setIcon(icon("skip"));
    skip->setObjectName("skipStep");
    skip->setShortcut(Qt::CTRL | Qt::Key_D);
    connect(skip, &QAction::triggered, this, [this, &document] {
        if (const std::optional<Failure> failure = document.toggleSkip(selection_.trace(), selection_.step()))
            emit failed(tr("this step cannot be skipped: %1").arg(QString::fromStdString(failure->message)));
    });
    pin->setIcon(icon("pin"));
    pin->setObjectName("pinBase");
    pin->setShortcut(Qt::CTRL | Qt::Key_B);
    pin->setToolTip(tr("Compare every step that you go to with the state after this one (Ctrl+B)"));
    connect(pin, &QAction::triggered, this, [this] {
        selection_.pinBase(selection_.pinnedBase() ? std::nullopt : std::optional(selection_.step()));
    });
    connect(&selection, &Selection::locationChanged, this, &StepActions::update);
    update();
}

void StepActions::update() {
    const Trace &trace = selection_.trace();
    const bool onStep = !selection_.isWholeRun() && selection_.step() != StepIndex::Input;
    QString whyNot = document_.whyNot(Capability::Skip);
    if (whyNot.isEmpty() && onStep) {
        const StepStart &start = trace[selection_.step()].start;
        whyNot = displayName(whyNotSkippable(start.runReason, trace[start.pass]));
    }
    skip->setEnabled(onStep && whyNot.isEmpty());
    skip->setToolTip(
        plainTooltip(whyNot.isEmpty() ? tr("Leave out only this run of the pass (Ctrl+D)") : whyNot));
    skip->setStatusTip(whyNot);
    skip->setText(onStep && trace[selection_.step()].start.runReason == RunReason::SkippedByUser
                      ? tr("Run this step")
                      : tr("Skip this step"));
    pin->setEnabled(trace.hasInput());
    pin->setText(selection_.pinnedBase() ? tr("Stop comparing") : tr("Compare from here"));
    for (QAction *action : std::as_const(moves))
        action->setEnabled(trace.hasInput());
}

} // namespace irscope
