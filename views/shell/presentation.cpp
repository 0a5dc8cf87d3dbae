#include "views/shell/presentation.h"

#include "views/panes/functions/function_model.h"
#include "views/panes/steps/timeline.h"
#include "views/shell/workbench.h"
#include "views/widgets/view.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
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
    Presentation(Workbench &workbench, QList<QAction *> moves)
        : QObject(&workbench.owner()), workbench_(workbench),
          window_(static_cast<QMainWindow &>(workbench.frame())), moves_(std::move(moves)),
          functions_(workbench.selection, workbench.appearance) {
        action_ =
            workbench.menu(Workbench::Menu::View).addAction(tr("&Presentation mode"), Qt::SHIFT | Qt::Key_F5);
        action_->setObjectName("present");
        action_->setCheckable(true);
        connect(action_, &QAction::triggered, this, &Presentation::present);
        connect(&workbench.appearance, &Appearance::changed, this, &Presentation::follow);

        QMenu &step = workbench.menu(Workbench::Menu::Step);
        step.addSeparator();
        workbench.requireInput(
            step.addAction(tr("Previous function"), Qt::CTRL | Qt::Key_PageUp, this, [this] { walk(-1); }),
            false);
        workbench.requireInput(
            step.addAction(tr("Next function"), Qt::CTRL | Qt::Key_PageDown, this, [this] { walk(1); }),
            false);

        // The window sets its panes out for the first input, and must do that in the usual type.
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

    bool eventFilter(QObject *watched, QEvent *event) override {
        // In the menu bar the menus' shortcuts hold, and would take the arrow keys from the box of functions.
        if (event->type() != (watched == &window_ ? QEvent::KeyPress : QEvent::ShortcutOverride) ||
            !controls_)
            return false;
        const int key = static_cast<QKeyEvent *>(event)->key();
        if (watched != &window_ &&
            QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_Home, Qt::Key_End, Qt::Key_Space}.contains(key)) {
            event->accept();
            return true;
        }
        // The window gets only the keys that the focused widget has no use for.
        if (watched != &window_ || key != Qt::Key_Escape)
            return false;
        present(false);
        return true;
    }

private:
    void present(bool presents) {
        if (presents && panes_.isEmpty())
            hidePanes(); // Before large type has pushed them about.
        workbench_.appearance.setPresenting(presents);
    }

    void follow() {
        const bool presents = workbench_.appearance.isPresenting();
        action_->setChecked(presents);
        if (presents == !controls_.isNull())
            return;
        // A menu bar measures its items anew for a new style, but not for a new font.
        QEvent restyle(QEvent::StyleChange);
        QCoreApplication::sendEvent(window_.menuBar(), &restyle);
        window_.findChild<Timeline *>()->setVisible(!presents);
        if (presents) {
            if (panes_.isEmpty())
                hidePanes();
            controls_ = makeControls();
            // The notice of an isolated function has that corner, and stays on show.
            notice_ = window_.menuBar()->cornerWidget();
            moveNotice([this] { static_cast<QBoxLayout *>(controls_->layout())->insertWidget(0, notice_); });
            window_.menuBar()->setCornerWidget(controls_);
            controls_->show();
            focusView();
            return;
        }
        moveNotice([this] { window_.menuBar()->setCornerWidget(notice_); });
        // Later, since the click or key that ends the presentation may be on its way through them.
        controls_->hide();
        std::exchange(controls_, nullptr)->deleteLater();
        restorePanes();
        if (focused_ && focused_->isVisible())
            focused_->setFocus();
    }

    /// A new parent hides a widget.
    void moveNotice(const std::function<void()> &move) {
        const bool isShown = !notice_->isHidden();
        move();
        notice_->setVisible(isShown);
    }

    void hidePanes() {
        focused_ = window_.focusWidget();
        panes_ = window_.saveState();
        size_ = window_.size();
        state_ = window_.windowState();
        for (QWidget *child : window_.findChildren<QWidget *>(Qt::FindDirectChildrenOnly))
            if (qobject_cast<QDockWidget *>(child) || qobject_cast<QToolBar *>(child))
                child->hide();
    }

    void restorePanes() {
        // Left to the event loop, the panes would still ask for the room that large type needed. Innermost
        // first.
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
        window_.restoreState(std::exchange(panes_, {}));
    }

    void focusView() { window_.findChild<View *>(workbench_.viewName())->setFocus(); }

    void walk(int direction) {
        const int current = functions_.rowOf(workbench_.selection.after().function);
        if (const int row = moveIndex(current, direction, functions_.rowCount()); row >= 0)
            workbench_.selection.setFunction(functions_.functionAt(row));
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
        auto *function = new QComboBox;
        function->setObjectName("presentedFunction");
        function->setAccessibleName(tr("Function"));
        function->setFocusPolicy(Qt::TabFocus);
        function->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        function->setMinimumContentsLength(18);
        function->setModel(&functions_);
        function->installEventFilter(this);
        const auto showFunction = [this, function] {
            function->setCurrentIndex(functions_.rowOf(workbench_.selection.after().function));
        };
        connect(&workbench_.selection, &Selection::locationChanged, function, showFunction);
        connect(&functions_, &QAbstractItemModel::modelReset, function, showFunction);
        showFunction();
        connect(function, &QComboBox::activated, this, [this](int row) {
            workbench_.selection.setFunction(functions_.functionAt(row));
            focusView();
        });
        layout->addWidget(function);

        auto *leave = new QAction(tr("Leave"), controls);
        leave->setObjectName("leavePresentation");
        leave->setToolTip(tr("Leave presentation mode (Esc)"));
        connect(leave, &QAction::triggered, this, [this] { workbench_.appearance.setPresenting(false); });
        layout->addWidget(buttonFor(leave));
        return controls;
    }

    Workbench &workbench_;
    QMainWindow &window_;
    const QList<QAction *> moves_;
    FunctionModel functions_;
    QAction *action_ = nullptr;
    QPointer<QWidget> controls_; ///< Null unless presenting.
    QWidget *notice_ = nullptr;
    QPointer<QWidget> focused_;
    bool hasHadInput_ = false;
    QSize size_;
    Qt::WindowStates state_;
    QByteArray panes_; ///< As they were, while they are hidden.
};

} // namespace

void addPresentation(Workbench &workbench, const QList<QAction *> &moves) {
    new Presentation(workbench, moves);
}

} // namespace irscope
