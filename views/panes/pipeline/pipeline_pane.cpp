#include "views/panes/pipeline/pipeline_pane.h"

#include "pipeline/stages.h"
#include "render/theme.h"
#include "toolchain/commands/opt_command.h"
#include "views/panes/pipeline/pass_palette.h"
#include "views/panes/pipeline/pass_tree.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QToolBar>

namespace irscope {

PipelinePane::PipelinePane(Document &document, Selection &selection)
    : document_(document), selection_(selection), text_(new QLineEdit), tree_(new PassTree),
      whyReadOnly_(named("whyNoPipeline", plainLabel())) {
    whyReadOnly_->setWordWrap(true);
    whyReadOnly_->setMargin(7);
    whyReadOnly_->setAlignment(Qt::AlignTop | Qt::AlignLeft);
    whyReadOnly_->hide();
    setNames(*text_, "pipelineText", tr("Pipeline text"));
    text_->setPlaceholderText(tr("Type a pipeline or a RUN line, then Enter"));
    text_->setMaxLength(std::numeric_limits<int>::max());
    makeActions();
    auto *bar = new QToolBar;
    bar->addActions({actions_[0], actions_[1], actions_[2], actions_.back()});
    layOutPane(*this, {text_, {tree_, 100}, {whyReadOnly_, 1}, bar}, 2, {2, 0, 2, 0});

    connect(text_, &QLineEdit::returnPressed, this, [this] {
        if (text_->isModified())
            document_.setPipelineText(text_->text().toStdString());
    });
    connect(tree_, &PassTree::nodeToggled, this, [this](NodeId id, bool enabled) {
        edit(enabled ? tr("Enable %1") : tr("Disable %1"), id,
             [=](Pipeline &pipeline) { irscope::setEnabled(pipeline, id, enabled); });
    });
    connect(tree_, &PassTree::nodeDropped, this, [this](NodeId id, InsertPoint insertPoint) {
        edit(tr("Move %1"), id, [=](Pipeline &pipeline) { moveNode(pipeline, id, insertPoint); });
    });
    connect(tree_, &PassTree::nodeActivated, this, &PipelinePane::goToStepOf);
    connect(tree_, &PassTree::itemDoubleClicked, actions_[2], &QAction::trigger);
    connect(tree_, &PassTree::currentItemChanged, this, &PipelinePane::updateActions);
    connect(&document, &Document::settingsChanged, this, &PipelinePane::showSettings);
    connect(&selection, &Selection::locationChanged, this, &PipelinePane::showSelection);
    connect(&selection, &Selection::traceGrew, this, &PipelinePane::showSelection);
    updateActions();
}

void PipelinePane::makeActions() {
    const auto add = [&](const char *name, const QString &text, const QString &brief,
                         const QKeySequence &keys, const auto &act) {
        QAction *action = named(name, tree_->addAction(text, keys, this, act));
        action->setIconText(brief);
        action->setToolTip(QStringLiteral("%1 (%2)").arg(text, keys.toString(QKeySequence::NativeText)));
        return actions_.emplace_back(action);
    };
    const auto onNode = [this](const QString &description, auto change) {
        return [this, description, change] {
            const NodeId id = PassTree::idOf(tree_->currentItem());
            edit(description, id, [&](Pipeline &pipeline) { change(pipeline, id); });
        };
    };
    add("addPass", tr("Add pass…"), tr("Add"), Qt::CTRL | Qt::Key_K,
        [this] { withCatalogue([this] { askForPass(); }); });
    nodeActions_ = {
        add("deletePass", tr("Delete pass"), tr("Delete"), QKeySequence::Delete,
            onNode(tr("Delete %1"), removeNode)),
        add("editParameters", tr("Edit parameters…"), tr("Edit"), Qt::Key_F2,
            [this] { withCatalogue([this] { askForParameters(); }); }),
        add("moveUp", tr("Move pass up"), {}, Qt::ALT | Qt::Key_Up,
            onNode(tr("Move %1"), [](Pipeline &pipeline, NodeId id) { moveNodeByOne(pipeline, id, -1); })),
        add("moveDown", tr("Move pass down"), {}, Qt::ALT | Qt::Key_Down,
            onNode(tr("Move %1"), [](Pipeline &pipeline, NodeId id) { moveNodeByOne(pipeline, id, 1); })),
    };
    nodeActions_.front()->setShortcutContext(Qt::WidgetShortcut);
    add("copyCommand", tr("Copy as opt command"), tr("Copy as opt"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
        [this] { copyCommand(); });
    tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

const PassNode *PipelinePane::currentNode() const {
    return findNode(document_.settings().pipeline, PassTree::idOf(tree_->currentItem()));
}

void PipelinePane::updateActions() {
    const bool editable = currentNode() && !isFixed(document_.settings().pipeline, *currentNode());
    for (QAction *action : std::as_const(actions_)) {
        const QString whyNot =
            document_.whyNot(action == actions_.back() ? Capability::Export : Capability::Reorder);
        action->setEnabled(
            whyNot.isEmpty() &&
            (nodeActions_.contains(action) ? editable : document_.settings().pipeline.expanded));
        action->setStatusTip(whyNot);
    }
}

void PipelinePane::showSettings() {
    const Pipeline &pipeline = document_.settings().pipeline;
    text_->setText(QString::fromStdString(isUnedited(pipeline) ? pipeline.source : currentText(pipeline)));
    text_->setCursorPosition(0);
    tree_->present(pipeline);
    const QString whyNot = document_.whyNot(Capability::Reorder);
    whyReadOnly_->setText(whyNot);
    whyReadOnly_->setVisible(!whyNot.isEmpty());
    for (const auto &[editor, needed] :
         {std::pair<QWidget *, Capability>(text_, Capability::Rerun), {tree_, Capability::Skip}}) {
        editor->setEnabled(document_.whyNot(needed).isEmpty());
        editor->setVisible(editor->isEnabled());
    }
    updateActions();
    showSelection();
}

void PipelinePane::showSelection() {
    const Trace &trace = selection_.trace();
    std::unordered_map<NodeId, int> counts;
    if (!selection_.hasNodesOf(document_.settings().pipeline))
        return tree_->setCounts(counts);
    for (const Trace::Change &change : trace.history(selection_.function()))
        ++counts[trace[change.step].start.node];
    for (StepIndex step{1}; selection_.function() == ValueId::None && step <= selection_.reached();
         step = next(step))
        if (!trace[step].changed.empty())
            ++counts[trace[step].start.node];
    tree_->setCounts(counts);
    tree_->setRunning(selection_.isWholeRun() ? NodeId::None : trace[selection_.step()].start.node);
}

void PipelinePane::edit(const QString &description, NodeId id,
                        const std::function<void(Pipeline &)> &change) {
    if (const PassNode *node = findNode(document_.settings().pipeline, id))
        document_.edit(description.arg(displayName(node->name)),
                       [&](Settings &settings) { change(settings.pipeline); });
}

void PipelinePane::withCatalogue(std::function<void()> then) {
    if (!catalogue_.empty())
        return then();
    worker_.cancelAll();
    worker_.catalogue({}, [this, then = std::move(then)](Result<record::Catalogue> answer) {
        if (!answer) {
            emit warningRequested(tr("The list of passes could not be read: %1")
                                      .arg(QString::fromStdString(answer.failure().message)));
            return;
        }
        catalogue_ = std::move(answer->passes);
        then();
    });
}

void PipelinePane::askForPass() {
    std::vector<CataloguedPass> passes = catalogue_;
    if (!document_.settings().target.isGpu()) // A GPU target runs both LLVM and SPIR-V passes.
        std::erase_if(passes, [&](const CataloguedPass &pass) {
            return pass.language != document_.input().language();
        });
    auto *palette =
        deletedOnClose(new PassPalette(std::move(passes), !document_.settings().plugins.empty(), this));
    connect(palette, &PassPalette::passPicked, this, &PipelinePane::add);
    connect(palette, &PassPalette::pluginPassNamed, this,
            [this](const QString &name) { addFromPlugin(name.toStdString()); });
    palette->open();
}

void PipelinePane::addFromPlugin(const std::string &name) {
    worker_.cancelAll();
    worker_.catalogue({document_.settings().plugins, {name}}, [this, name](Result<record::Catalogue> answer) {
        if (!answer) {
            emit warningRequested(QString::fromStdString(answer.failure().message));
        } else if (const auto pass = std::ranges::find(answer->passes, name, &CataloguedPass::name);
                   pass != answer->passes.end()) {
            add(*pass);
        } else {
            emit warningRequested(tr("LLVM and the plugins have no pass named '%1'.").arg(displayName(name)));
        }
    });
}

void PipelinePane::add(const CataloguedPass &pass) {
    const Pipeline &pipeline = document_.settings().pipeline;
    InsertPoint insertPoint{NodeId::None, pass.language == Language::Spirv
                                              ? pipeline.passes.size()
                                              : passesIn(pipeline, Stage::Optimise, Stage::Optimise).size()};
    if (const PassNode *node = currentNode()) {
        insertPoint = *insertPointBefore(pipeline, node->id);
        ++insertPoint.index;
    }
    NodeId added{};
    document_.edit(tr("Add %1").arg(displayName(pass.name)),
                   [&](Settings &settings) { added = addPass(settings.pipeline, pass, insertPoint); });
    tree_->setCurrentItem(tree_->itemOf(added));
}

void PipelinePane::askForParameters() {
    const PassNode *node = currentNode();
    if (!node)
        return;
    QString help = tr("Parameters of %1, separated by semicolons.").arg(displayName(node->name));
    for (const CataloguedPass &pass : catalogue_)
        if (pass.name == node->name && pass.level == node->level)
            help += pass.parameters.empty()
                        ? tr("\n\nIt is listed as taking none.")
                        : tr("\n\nIt takes: %1").arg(displayName(pass.parameters).replace(';', "; "));
    if (!node->hiddenOptions.empty())
        help +=
            tr("\n\nNew parameters drop what the preset has set: %1.").arg(displayName(node->hiddenOptions));
    auto *dialog = deletedOnClose(new QInputDialog(this));
    dialog->setWindowTitle(tr("Parameters"));
    dialog->setLabelText("<p style='white-space:pre-wrap'>" + help.toHtmlEscaped() + "</p>");
    dialog->setTextValue(QString::fromStdString(node->parameters));
    dialog->findChild<QLabel *>()->setWordWrap(true);
    dialog->resize(620, 0);
    connect(dialog, &QInputDialog::textValueSelected, this, [this, id = node->id](const QString &text) {
        edit(tr("Change the parameters of %1"), id, [&](Pipeline &pipeline) {
            setParameters(pipeline, id, QString(text).remove(' ').toStdString());
        });
    });
    dialog->open();
}

void PipelinePane::copyCommand() {
    const OptCommand command = optCommand(document_.input(), document_.settings(), document_.host().kind);
    QGuiApplication::clipboard()->setText(QString::fromStdString(command.text));
    QString caveats;
    for (const std::string &reason : command.inexact)
        caveats += "\n• " + displayName(reason);
    if (caveats.isEmpty())
        emit statusMessageRequested(tr("Copied the command."));
    else
        emit warningRequested(tr("Copied the command, but its result may differ from this one:") + caveats);
}

void PipelinePane::goToStepOf(NodeId id) {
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
