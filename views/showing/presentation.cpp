#include "views/showing/presentation.h"

#include "views/common/view.h"
#include "views/common/widgets.h"
#include "views/functions/function_model.h"
#include "views/steps/timeline.h"
#include "views/window/workbench.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDockWidget>
#include <QKeyEvent>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>
#include <QToolBar>
#include <QToolButton>

namespace irscope {
namespace {

class Presentation : public QObject {
public:
    Presentation(Workbench &bench, QList<QAction *> moves)
        : QObject(&bench.owner()), bench_(bench), window_(static_cast<QMainWindow &>(bench.frame())),
          moves_(std::move(moves)), functions_(bench.selection, bench.appearance) {
        action_ =
            bench.menu(Workbench::Menu::View).addAction(tr("&Presentation mode"), Qt::SHIFT | Qt::Key_F5);
        action_->setObjectName("present");
        action_->setCheckable(true);
        connect(action_, &QAction::triggered, &bench.appearance, &Appearance::setPresenting);
        connect(&bench.appearance, &Appearance::changed, this, &Presentation::follow);

        QMenu &step = bench.menu(Workbench::Menu::Step);
        step.addSeparator();
        bench.requireInput(
            step.addAction(tr("Previous function"), Qt::CTRL | Qt::Key_PageUp, this, [this] { walk(-1); }),
            false);
        bench.requireInput(
            step.addAction(tr("Next function"), Qt::CTRL | Qt::Key_PageDown, this, [this] { walk(1); }),
            false);

        // The window brings its panes out for the first input. They belong to the layout to come back to.
        connect(&bench.document, &Document::opened, this, [this] {
            if (!controls_ || panes_.isEmpty())
                return;
            restorePanes();
            QMetaObject::invokeMethod(
                this,
                [this] {
                    if (controls_ && panes_.isEmpty())
                        hidePanes();
                },
                Qt::QueuedConnection);
        });
        window_.installEventFilter(this);
    }
    ~Presentation() override { delete controls_; }

    /// The window gets only the keys that the focused widget has no use for.
    bool eventFilter(QObject *, QEvent *event) override {
        if (!controls_ || event->type() != QEvent::KeyPress ||
            static_cast<QKeyEvent *>(event)->key() != Qt::Key_Escape)
            return false;
        bench_.appearance.setPresenting(false);
        return true;
    }

private:
    void follow() {
        const bool presents = bench_.appearance.isPresenting();
        action_->setChecked(presents);
        if (presents == !controls_.isNull())
            return;
        window_.findChild<Timeline *>()->setVisible(!presents);
        if (presents) {
            focused_ = window_.focusWidget();
            hidePanes();
            controls_ = makeControls();
            window_.menuBar()->setCornerWidget(controls_);
            controls_->show();
            focusView();
            return;
        }
        window_.menuBar()->setCornerWidget(nullptr);
        // Later, since the click or key that ends the presentation may be on its way through them.
        controls_->hide();
        std::exchange(controls_, nullptr)->deleteLater();
        restorePanes();
        if (focused_ && focused_->isVisible())
            focused_->setFocus();
    }

    void hidePanes() {
        panes_ = window_.saveState();
        for (QWidget *child : window_.findChildren<QWidget *>(Qt::FindDirectChildrenOnly))
            if (qobject_cast<QDockWidget *>(child) || qobject_cast<QToolBar *>(child))
                child->hide();
    }

    void restorePanes() {
        // Else the panes are fitted round the sizes that the large type needed.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        window_.restoreState(std::exchange(panes_, {}));
    }

    void focusView() { window_.findChild<View *>(bench_.viewName())->setFocus(); }

    void walk(int direction) {
        const int current = functions_.rowOf(bench_.selection.after().function);
        if (const int row = walkFrom(current, direction, functions_.rowCount()); row >= 0)
            bench_.selection.setFunction(functions_.functionAt(row));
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
        const auto showFunction = [this, function] {
            function->setCurrentIndex(functions_.rowOf(bench_.selection.after().function));
        };
        connect(&bench_.selection, &Selection::placeChanged, function, showFunction);
        connect(&functions_, &QAbstractItemModel::modelReset, function, showFunction);
        showFunction();
        connect(function, &QComboBox::activated, this,
                [this](int row) { bench_.selection.setFunction(functions_.functionAt(row)); });
        layout->addWidget(function);

        auto *leave = new QAction(tr("Leave"), controls);
        leave->setObjectName("leavePresentation");
        leave->setToolTip(tr("Leave presentation mode (Esc)"));
        connect(leave, &QAction::triggered, this, [this] { bench_.appearance.setPresenting(false); });
        layout->addWidget(buttonFor(leave));
        return controls;
    }

    Workbench &bench_;
    QMainWindow &window_;
    const QList<QAction *> moves_;
    FunctionModel functions_;
    QAction *action_ = nullptr;
    QPointer<QWidget> controls_; ///< Null unless presenting.
    QPointer<QWidget> focused_;
    QByteArray panes_; ///< As they were, while they are hidden.
};

} // namespace

void addPresentation(Workbench &bench, const QList<QAction *> &moves) {
    new Presentation(bench, moves);
}

} // namespace irscope
