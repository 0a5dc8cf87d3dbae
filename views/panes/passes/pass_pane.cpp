#include "views/panes/passes/pass_pane.h"

#include "views/panes/passes/change_list.h"
#include "views/panes/passes/pass_row.h"
#include "views/panes/passes/pass_tree.h"
#include "views/panes/passes/pipeline_editor.h"
#include "views/panes/passes/result_rows.h"
#include "views/widgets/icons.h"
#include "views/widgets/style.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>

namespace irscope {
namespace {

std::pair<std::optional<StepIndex>, ValueId> placeOf(const Selection &selection) {
    return {selection.isWholeRun() ? std::nullopt : std::optional(selection.step()), selection.function()};
}

} // namespace

PassPane::PassPane(Document &document, Selection &selection, ListedSteps &steps, const Appearance &appearance,
                   QWidget *chooser, const QList<QAction *> &stepActions)
    : document_(document), selection_(selection), steps_(steps), modes_(new QTabBar), filter_(new QLineEdit),
      lists_(new QStackedWidget), changes_(new ChangeList(document, selection, steps, appearance)),
      tree_(new PassTree), text_(new QLineEdit), whyReadOnly_(named("whyNoPipeline", plainLabel())),
      bar_(new QToolBar), editor_(new PipelineEditor(document, *this, [this] { return currentNode(); })) {
    layOut(chooser);
    connectLists(stepActions);
    connect(modes_, &QTabBar::currentChanged, this, &PassPane::showMode);
    connect(filter_, &QLineEdit::textChanged, &steps, &ListedSteps::setFilter);
    connect(filter_, &QLineEdit::textChanged, tree_, &PassTree::setFilter);
    connect(filter_, &QLineEdit::returnPressed, this, &PassPane::goToFirstMatch);
    addWidgetShortcut(*filter_, tr("Clear"), Qt::Key_Escape, [this] { filter_->clear(); });
    connect(text_, &QLineEdit::returnPressed, this, [this] {
        if (text_->isModified())
            document_.setPipelineText(text_->text().toStdString());
    });
    connect(&document, &Document::opened, this, [this] {
        filter_->clear();
        changes_->followSelection();
        changes_->verticalScrollBar()->triggerAction(QScrollBar::SliderToMinimum);
    });
    connect(&document, &Document::settingsChanged, this, &PassPane::showSettings);
    // A rerun changes the selected step's number. The current rows stay on the pass that the user has edited.
    connect(&selection, &Selection::traceReplaced, this, [this] { followed_ = placeOf(selection_); });
    connect(&selection, &Selection::locationChanged, this, &PassPane::showSelection);
    connect(&steps, &ListedSteps::rebuilt, this, &PassPane::showEffects);
    connect(&steps, &ListedSteps::grew, this, &PassPane::showEffects);
    showMode();
}

void PassPane::layOut(QWidget *chooser) {
    setNames(*modes_, "passModes", tr("Passes to list"));
    modes_->addTab(tr("Changes"));
    modes_->addTab(tr("All"));
    modes_->setTabToolTip(number(Mode::Changes), tr("The steps that changed this function"));
    modes_->setDrawBase(false);
    modes_->setUsesScrollButtons(false);
    modes_->setFocusPolicy(Qt::TabFocus);
    setNames(*filter_, "passFilter", tr("Filter the passes"));
    filter_->setPlaceholderText(tr("Filter"));
    filter_->setClearButtonEnabled(true);
    lists_->addWidget(changes_);
    lists_->addWidget(tree_);
    setNames(*text_, "pipelineText", tr("Pipeline text"));
    text_->setPlaceholderText(tr("Pipeline text or a RUN line"));
    text_->setToolTip(tr("Type opt's -passes text, or paste an opt command or a RUN line, and press Enter"));
    text_->setMaxLength(std::numeric_limits<int>::max());
    whyReadOnly_->setWordWrap(true);
    whyReadOnly_->setMargin(3);
    whyReadOnly_->setForegroundRole(QPalette::PlaceholderText);
    whyReadOnly_->hide();

    auto *more = new QToolButton;
    setNames(*more, "passMenu", tr("More"));
    more->setText(tr("Passes"));
    more->setToolTip(tr("More commands for passes and steps"));
    more->setIcon(icon("more"));
    more->setPopupMode(QToolButton::InstantPopup);
    more->setMenu(new QMenu(more));
    addActionsTo(*more->menu());
    more->menu()->addSeparator();
    more->menu()->addActions(steps_.options());
    bar_->setIconSize({16, 16});
    bar_->addAction(editor_->add);
    bar_->addWidget(more);

    const auto withMargins = [](QBoxLayout *box, QMargins margins) {
        box->setContentsMargins(margins);
        box->setSpacing(4);
        return box;
    };
    layOutPane(*this,
               {withMargins(hbox({chooser}), {6, 5, 6, 2}),
                withMargins(hbox({modes_, {filter_, 1}}), {0, 0, 6, 0}),
                makeDivider(),
                {lists_, 1},
                makeDivider(),
                new ResultRows(selection_, [this] { emit comparisonRequested(); }),
                makeDivider(),
                withMargins(vbox({whyReadOnly_, text_, bar_}), {4, 4, 4, 3})},
               0, {});
}

void PassPane::connectLists(const QList<QAction *> &stepActions) {
    auto *separator = new QAction(this);
    separator->setSeparator(true);
    for (const auto &[list, gestures] :
         {std::pair<QAbstractItemView *, PassGestures *>(changes_, &changes_->gestures()),
          {tree_, &tree_->gestures()}}) {
        list->setContextMenuPolicy(Qt::ActionsContextMenu);
        list->addActions(editor_->nodeActions());
        list->addAction(editor_->add);
        connect(gestures, &PassGestures::nodeDropped, editor_, &PipelineEditor::move);
        connect(gestures, &PassGestures::rowDoubleClicked, editor_->parameters, &QAction::trigger);
        connect(list->selectionModel(), &QItemSelectionModel::currentChanged, editor_,
                &PipelineEditor::updateActions);
    }
    changes_->addAction(separator);
    changes_->addActions(stepActions);
    connect(&changes_->changes(), &ChangeModel::nodeToggled, editor_, &PipelineEditor::setEnabled);
    connect(&changes_->changes(), &ChangeModel::rowsUpdated, editor_, &PipelineEditor::updateActions);
    connect(tree_, &PassTree::nodeToggled, editor_, &PipelineEditor::setEnabled);
    connect(&changes_->gestures(), &PassGestures::rowActivated, this, [this](const QModelIndex &index) {
        if (!index.isValid())
            return;
        const ChangeModel::Row row = changes_->changes().at(index.row());
        if (row.kind == ChangeModel::Row::Kind::Step)
            selection_.goTo(row.step);
        else
            goToStepOf(row.node);
    });
    connect(&tree_->gestures(), &PassGestures::rowActivated, this,
            [this](const QModelIndex &index) { goToStepOf(PassRowDelegate::nodeAt(index)); });
    connect(editor_->moveUp, &QAction::triggered, this, [this] { moveCurrent(-1); });
    connect(editor_->moveDown, &QAction::triggered, this, [this] { moveCurrent(1); });
    connect(editor_, &PipelineEditor::nodeEdited, this, [this](NodeId id) {
        changes_->setCurrentNode(id);
        tree_->setCurrentNode(id);
    });
}

void PassPane::addActionsTo(QMenu &menu) const {
    menu.addAction(editor_->add);
    menu.addActions(editor_->nodeActions());
    menu.addAction(editor_->copy);
}

PassPane::Mode PassPane::mode() const {
    return static_cast<Mode>(modes_->currentIndex());
}

void PassPane::setMode(Mode mode) {
    if (modes_->isTabEnabled(number(mode)))
        modes_->setCurrentIndex(number(mode));
}

void PassPane::startFiltering() {
    filter_->setFocus();
    filter_->selectAll();
}

NodeId PassPane::currentNode() const {
    return mode() == Mode::All ? tree_->currentNode() : changes_->currentNode();
}

void PassPane::showMode() {
    const bool hadFocus = lists_->currentWidget()->hasFocus();
    lists_->setCurrentIndex(number(mode()));
    if (hadFocus)
        lists_->currentWidget()->setFocus();
    text_->setVisible(mode() == Mode::All);
    if (mode() == Mode::All && changes_->currentNode() != NodeId::None)
        tree_->setCurrentNode(changes_->currentNode());
    showEffects();
    editor_->updateActions();
}

void PassPane::showSettings() {
    const Pipeline &pipeline = document_.settings().pipeline;
    const QString whyNoEdits = document_.whyNot(Capability::Reorder);
    const QString whyNoTree = document_.whyNot(Capability::Skip);
    text_->setText(QString::fromStdString(isUnedited(pipeline) && pipeline.language != Language::Mlir
                                              ? pipeline.source
                                              : currentText(pipeline)));
    text_->setCursorPosition(0);
    text_->setEnabled(document_.whyNot(Capability::Rerun).isEmpty());
    tree_->present(pipeline, whyNoEdits.isEmpty(), document_.host().passes);
    whyReadOnly_->setText(whyNoEdits);
    whyReadOnly_->setVisible(!whyNoEdits.isEmpty());
    modes_->setTabEnabled(number(Mode::All), whyNoTree.isEmpty());
    modes_->setTabToolTip(number(Mode::All),
                          whyNoTree.isEmpty() ? tr("Every pass of the pipeline") : whyNoTree);
    showEffects();
    showSelection();
    editor_->updateActions();
}

void PassPane::showEffects() {
    if (mode() != Mode::All)
        return;
    const Trace &trace = selection_.trace();
    const ValueId function = steps_.function();
    std::unordered_map<NodeId, PassTree::Effect> effects;
    if (selection_.hasNodesOf(document_.settings().pipeline))
        for (const StepIndex step : steps_.steps())
            if (step != StepIndex::Input && changes(trace[step], function)) {
                PassTree::Effect &effect = effects[trace[step].start.node];
                ++effect.changes;
                effect.growth += sizeAt(trace, function, step) - sizeAt(trace, function, previous(step));
            }
    tree_->setEffects(effects);
}

void PassPane::showSelection() {
    const bool onNode = !selection_.isWholeRun() && selection_.hasNodesOf(document_.settings().pipeline);
    const NodeId node = onNode ? selection_.trace()[selection_.step()].start.node : NodeId::None;
    tree_->setRunning(node);
    if (std::exchange(followed_, placeOf(selection_)) == placeOf(selection_))
        return;
    changes_->followSelection();
    tree_->setCurrentNode(node);
}

void PassPane::moveCurrent(int direction) {
    const NodeId id = currentNode();
    const std::optional<InsertPoint> past =
        mode() == Mode::Changes && id != NodeId::None
            ? changes_->changes().insertPointPast(changes_->currentIndex().row(), direction)
            : std::nullopt;
    if (past)
        editor_->move(id, *past);
    else
        editor_->moveByOne(id, direction);
}

void PassPane::goToFirstMatch() {
    lists_->currentWidget()->setFocus();
    if (mode() == Mode::All) {
        tree_->setCurrentNode(tree_->firstMatch());
        goToStepOf(tree_->firstMatch());
        return;
    }
    const ChangeModel &model = changes_->changes();
    for (int row = 0; row < model.rowCount(); ++row) {
        const ChangeModel::Row first = model.at(row);
        if (first.kind == ChangeModel::Row::Kind::Step)
            return selection_.goTo(first.step);
        if (first.kind == ChangeModel::Row::Kind::Pass)
            return changes_->setCurrentNode(first.node);
    }
}

void PassPane::goToStepOf(NodeId id) {
    const Trace &trace = selection_.trace();
    if (!selection_.hasNodesOf(document_.settings().pipeline) || id == NodeId::None)
        return;
    // Activating the same pass again goes to its next change.
    std::vector<StepIndex> changing;
    std::optional<StepIndex> first;
    for (StepIndex index{1}; index <= selection_.reached(); index = next(index)) {
        if (trace[index].start.node != id || !concerns(trace[index], selection_.function()))
            continue;
        first = first.value_or(index);
        if (changes(trace[index], selection_.function()))
            changing.push_back(index);
    }
    const auto later = std::ranges::upper_bound(changing, selection_.step());
    if (first)
        selection_.goTo(changing.empty() ? *first : later == changing.end() ? changing.front() : *later);
}

} // namespace irscope
