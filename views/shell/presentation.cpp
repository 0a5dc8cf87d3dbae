/// Presentation mode: hides the panes, the toolbar and the timeline, so that the views fill the window.
#include "views/panes/functions/function_button.h"
#include "views/shell/view_menu.h"
#include "views/shell/workbench.h"
#include "views/widgets/view.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QKeyEvent>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>
#include <QToolBar>
#include <QToolButton>

#include <ranges>

namespace irscope {
namespace {

class Presentation : public QObject {
public:
    Presentation(Workbench &workbench, QWidget &timeline, QList<QAction *> moves)
        : QObject(&workbench.owner()), workbench_(workbench),
          window_(static_cast<QMainWindow &>(workbench.frame())), timeline_(timeline),
          moves_(std::move(moves)) {
        action_ =
            workbench.menu(Workbench::Menu::View).addAction(tr("&Presentation mode"), Qt::SHIFT | Qt::Key_F5);
        action_->setObjectName("present");
        action_->setCheckable(true);
        connect(action_, &QAction::triggered, this, &Presentation::present);
        connect(&workbench.appearance, &Appearance::changed, this, &Presentation::applyMode);

        // The window sizes its panes when the first input opens, and must do that with the normal font size.
        connect(&workbench.document, &Document::opened, this, [this] {
            if (std::exchange(hasHadInput_, true) || !controls_)
                return;
            state_ = window_.windowState();
            present(false);
            QMetaObject::invokeMethod(this, [this] { present(true); }, Qt::QueuedConnection);
        });
        window_.installEventFilter(this);
    }
    ~Presentation() override { delete controls_; }

    // The window receives only the keys that the focused widget ignores.
    bool eventFilter(QObject *, QEvent *event) override {
        if (!controls_ || event->type() != QEvent::KeyPress ||
            static_cast<QKeyEvent *>(event)->key() != Qt::Key_Escape)
            return false;
        present(false);
        return true;
    }

private:
    void present(bool presents) {
        if (presents && dockState_.isEmpty())
            hidePanes(); // Save the pane sizes before the large font changes them.
        workbench_.appearance.setPresenting(presents);
    }

    void applyMode() {
        const bool presents = workbench_.appearance.isPresenting();
        action_->setChecked(presents);
        if (presents == !controls_.isNull())
            return;
        // QMenuBar measures its items again after a style change, but not after a font change.
        QEvent restyle(QEvent::StyleChange);
        QCoreApplication::sendEvent(window_.menuBar(), &restyle);
        timeline_.setVisible(!presents);
        if (presents) {
            if (dockState_.isEmpty())
                hidePanes();
            controls_ = makeControls();
            // The corner widget is the isolated-function notice, which must stay visible.
            notice_ = window_.menuBar()->cornerWidget();
            moveNotice([this] { static_cast<QBoxLayout *>(controls_->layout())->insertWidget(0, notice_); });
            window_.menuBar()->setCornerWidget(controls_);
            controls_->show();
            workbench_.currentView().setFocus();
            return;
        }
        moveNotice([this] { window_.menuBar()->setCornerWidget(notice_); });
        // Delete the controls later, since they may still be handling the event that ended the presentation.
        controls_->hide();
        std::exchange(controls_, nullptr)->deleteLater();
        restorePanes();
        if (focused_ && focused_->isVisible())
            focused_->setFocus();
    }

    /// Calls `move`, which reparents the notice, and restores the visibility that reparenting resets.
    void moveNotice(const std::function<void()> &move) {
        const bool isShown = !notice_->isHidden();
        move();
        notice_->setVisible(isShown);
    }

    void hidePanes() {
        focused_ = window_.focusWidget();
        dockState_ = window_.saveState();
        size_ = window_.size();
        state_ = window_.windowState();
        for (QWidget *child : window_.findChildren<QWidget *>(Qt::FindDirectChildrenOnly))
            if (qobject_cast<QDockWidget *>(child) || qobject_cast<QToolBar *>(child))
                child->hide();
    }

    void restorePanes() {
        // Update the layouts now, innermost first. Until the event loop does so, the panes would keep the
        // minimum sizes that the large font needed.
        const QList<QWidget *> widgets = QList<QWidget *>{&window_} + window_.findChildren<QWidget *>();
        for (QWidget *widget : std::views::reverse(widgets)) {
            if (QLayout *layout = widget->layout()) {
                layout->invalidate();
                layout->activate();
            }
            widget->updateGeometry();
        }
        window_.setWindowState(state_);
        if (state_ == Qt::WindowNoState)
            window_.resize(size_);
        window_.restoreState(std::exchange(dockState_, {}));
    }

    QWidget *makeControls() {
        auto *controls = new QWidget(window_.menuBar());
        auto *layout = new QHBoxLayout(controls);
        layout->setContentsMargins(0, 0, 4, 0);
        layout->setSpacing(2);
        for (QAction *move : std::as_const(moves_)) {
            QToolButton *button = buttonFor(move);
            button->setIconSize({20, 20});
            layout->addWidget(button);
        }
        layout->addWidget(
            named("presentedFunction",
                  new FunctionButton(workbench_.selection, workbench_.appearance, workbench_.functions())));

        auto *leave = named("leavePresentation", new QAction(tr("Leave"), controls));
        leave->setToolTip(tr("Leave presentation mode (Esc)"));
        connect(leave, &QAction::triggered, this, [this] { workbench_.appearance.setPresenting(false); });
        layout->addWidget(buttonFor(leave));
        return controls;
    }

    Workbench &workbench_;
    QMainWindow &window_;
    QWidget &timeline_;
    const QList<QAction *> moves_;
    QAction *action_ = nullptr;
    QPointer<QWidget> controls_; ///< Null unless presenting.
    QWidget *notice_ = nullptr;
    QPointer<QWidget> focused_;
    bool hasHadInput_ = false;
    QSize size_;
    Qt::WindowStates state_;
    QByteArray dockState_; ///< The saved dock state, while the panes are hidden.
};

} // namespace

void addPresentation(Workbench &workbench, QWidget &timeline, const QList<QAction *> &moves) {
    new Presentation(workbench, timeline, moves);
}

} // namespace irscope
