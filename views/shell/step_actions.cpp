#include "views/shell/step_actions.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QIcon>
#include <QPainter>

namespace irscope {
namespace {

/// Draws a triangle that points left or right, with a bar at its tip if `toEnd`.
QIcon arrow(bool forward, bool toEnd, const QColor &colour) {
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(32, 32);
    painter.scale(forward ? 1 : -1, 1);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygon({{-18, -22}, {16, 0}, {-18, 22}}));
    if (toEnd)
        painter.drawRect(16, -22, 8, 44);
    return pixmap;
}

/// An event filter that lets a combo box's popup keep the arrow keys. The popup is a child of the box's pane,
/// so the step navigation shortcuts would otherwise take them.
class PopupKeys : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject *receiver, QEvent *event) override {
        if (event->type() == QEvent::ShortcutOverride)
            if (const auto *list = qobject_cast<QAbstractItemView *>(receiver);
                list && list->window()->windowType() == Qt::Popup)
                event->accept();
        return false; // Pass the event on: QComboBox handles Enter in ShortcutOverride.
    }
};

} // namespace

StepActions::StepActions(Document &document, Selection &selection, StepModel &model,
                         const Appearance &appearance)
    : document_(document), selection_(selection) {
    const auto move = [&](const QString &text, const QKeySequence &keys, auto act) {
        QAction *action = moves.emplace_back(new QAction(text, this));
        action->setShortcut(keys);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        action->setToolTip(QStringLiteral("%1 (%2)").arg(text, keys.toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, act);
    };
    move(tr("Input"), Qt::Key_Home, [&model] { model.goToRow(0); });
    move(tr("Previous step"), Qt::Key_Up, [&model] { model.walk(-1); });
    move(tr("Next step"), Qt::Key_Down, [&model] { model.walk(1); });
    move(tr("Whole run"), Qt::Key_End, [&selection] { selection.showWholeRun(); });
    QApplication::instance()->installEventFilter(new PopupKeys(this));
    const auto drawIcons = [this, &appearance] {
        for (int i = 0; i < moves.size(); ++i)
            moves[i]->setIcon(arrow(i >= 2, i == 0 || i == 3, appearance.theme().text));
    };
    connect(&appearance, &Appearance::changed, this, drawIcons);
    drawIcons();

    skip->setObjectName("skipStep");
    skip->setShortcut(Qt::CTRL | Qt::Key_D);
    connect(skip, &QAction::triggered, this, [this, &document] {
        if (const std::optional<Failure> failure = document.toggleSkip(selection_.trace(), selection_.step()))
            emit failed(tr("this step cannot be skipped: %1").arg(QString::fromStdString(failure->message)));
    });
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
    const QString whyNot = document_.whyNot(Capability::Skip);
    skip->setEnabled(onStep && whyNot.isEmpty());
    skip->setToolTip(whyNot);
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
