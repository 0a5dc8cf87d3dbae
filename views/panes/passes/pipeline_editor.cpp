#include "views/panes/passes/pipeline_editor.h"

#include "pipeline/stages.h"
#include "render/theme.h"
#include "toolchain/commands/opt_command.h"
#include "views/panes/passes/pass_palette.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QInputDialog>
#include <QLabel>

namespace irscope {

PipelineEditor::PipelineEditor(Document &document, QWidget &parent, std::function<NodeId()> currentNode)
    : QObject(&parent), toggle(makeAction(*this, "togglePass", {}, {})),
      moveUp(makeAction(*this, "moveUp", tr("Move pass up"), Qt::ALT | Qt::Key_Up)),
      moveDown(makeAction(*this, "moveDown", tr("Move pass down"), Qt::ALT | Qt::Key_Down)),
      parameters(makeAction(*this, "editParameters", tr("Edit parameters…"), Qt::Key_F2)),
      remove(makeAction(*this, "deletePass", tr("Delete pass"), QKeySequence::Delete)),
      add(makeAction(*this, "addPass", tr("Add pass…"), Qt::CTRL | Qt::Key_K)),
      copy(makeAction(*this, "copyCommand", tr("Copy as opt command"), Qt::CTRL | Qt::SHIFT | Qt::Key_C)),
      document_(document), parent_(parent), currentNode_(std::move(currentNode)) {
    remove->setShortcutContext(Qt::WidgetShortcut);
    add->setIcon(icon("add"));
    connect(toggle, &QAction::triggered, this, [this] {
        if (const PassNode *node = this->currentNode())
            setEnabled(node->id, !node->enabled);
    });
    connect(parameters, &QAction::triggered, this, [this] { withCatalogue([this] { askForParameters(); }); });
    connect(remove, &QAction::triggered, this, [this] {
        const NodeId id = currentNode_();
        edit(tr("Delete %1"), id, [id](Pipeline &pipeline) { removeNode(pipeline, id); });
    });
    connect(add, &QAction::triggered, this, [this] { withCatalogue([this] { askForPass(); }); });
    connect(copy, &QAction::triggered, this, &PipelineEditor::copyCommand);
}

const PassNode *PipelineEditor::currentNode() const {
    return findNode(document_.settings().pipeline, currentNode_());
}

void PipelineEditor::updateActions() {
    const Pipeline &pipeline = document_.settings().pipeline;
    const PassNode *node = currentNode();
    const auto update = [this](QAction *action, bool applies, Capability needed) {
        const QString whyNot = document_.whyNot(needed);
        action->setEnabled(applies && whyNot.isEmpty());
        action->setStatusTip(whyNot);
        action->setToolTip(whyNot);
    };
    toggle->setText(node && !node->enabled ? tr("Tick pass") : tr("Untick pass"));
    update(toggle, node && !node->required, Capability::Skip);
    for (QAction *action : {moveUp, moveDown, parameters, remove})
        update(action,
               node && !isFixed(pipeline, *node) &&
                   (action != parameters || node->stage != Stage::Mlir || !node->isContainer()),
               Capability::Reorder);
    update(add, pipeline.expanded, Capability::Reorder);
    update(copy, pipeline.expanded, Capability::Export);
    if (add->isEnabled())
        add->setToolTip(tr("Add a pass below the current one (%1)")
                            .arg(add->shortcut().toString(QKeySequence::NativeText)));
}

void PipelineEditor::edit(const QString &description, NodeId id,
                          const std::function<void(Pipeline &)> &change) {
    if (const PassNode *node = findNode(document_.settings().pipeline, id))
        document_.edit(description.arg(displayName(node->name)),
                       [&](Settings &settings) { change(settings.pipeline); });
    if (findNode(document_.settings().pipeline, id))
        emit nodeEdited(id);
}

void PipelineEditor::setEnabled(NodeId id, bool enabled) {
    edit(enabled ? tr("Enable %1") : tr("Disable %1"), id,
         [=](Pipeline &pipeline) { irscope::setEnabled(pipeline, id, enabled); });
}

void PipelineEditor::move(NodeId id, InsertPoint insertPoint) {
    edit(tr("Move %1"), id, [=](Pipeline &pipeline) { moveNode(pipeline, id, insertPoint); });
}

void PipelineEditor::moveByOne(NodeId id, int direction) {
    edit(tr("Move %1"), id, [=](Pipeline &pipeline) { moveNodeByOne(pipeline, id, direction); });
}

void PipelineEditor::withCatalogue(std::function<void()> then) {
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

void PipelineEditor::askForPass() {
    std::vector<CataloguedPass> passes = catalogue_;
    passes.insert(passes.begin(), document_.host().passes.begin(), document_.host().passes.end());
    std::erase_if(passes, [&](const CataloguedPass &pass) {
        return !runsPassesOf(document_.settings().pipeline, pass.language);
    });
    auto *palette =
        deletedOnClose(new PassPalette(std::move(passes), !document_.settings().plugins.empty(), &parent_));
    connect(palette, &PassPalette::passPicked, this, &PipelineEditor::insert);
    connect(palette, &PassPalette::pluginPassNamed, this,
            [this](const QString &name) { addFromPlugin(name.toStdString()); });
    palette->open();
}

void PipelineEditor::addFromPlugin(const std::string &name) {
    worker_.cancelAll();
    worker_.catalogue({document_.settings().plugins, {name}}, [this, name](Result<record::Catalogue> answer) {
        if (!answer) {
            emit warningRequested(QString::fromStdString(answer.failure().message));
        } else if (const auto pass = std::ranges::find(answer->passes, name, &CataloguedPass::name);
                   pass != answer->passes.end()) {
            insert(*pass);
        } else {
            emit warningRequested(tr("LLVM and the plugins have no pass named '%1'.").arg(displayName(name)));
        }
    });
}

void PipelineEditor::insert(const CataloguedPass &pass) {
    const Pipeline &pipeline = document_.settings().pipeline;
    InsertPoint insertPoint{NodeId::None, passesIn(pipeline, Stage::Mlir, stageOf(pass.language)).size()};
    if (const PassNode *node = currentNode()) {
        insertPoint = *insertPointBefore(pipeline, node->id);
        ++insertPoint.index;
    }
    NodeId added{};
    document_.edit(tr("Add %1").arg(displayName(pass.name)),
                   [&](Settings &settings) { added = addPass(settings.pipeline, pass, insertPoint); });
    emit nodeEdited(added);
}

void PipelineEditor::askForParameters() {
    const PassNode *node = currentNode();
    if (!node)
        return;
    const bool isMlir = node->stage == Stage::Mlir;
    QString help = (isMlir ? tr("Options of %1, separated by spaces.")
                           : tr("Parameters of %1, separated by semicolons."))
                       .arg(displayName(node->name));
    for (const CataloguedPass &pass : isMlir ? document_.host().passes : catalogue_)
        if (pass.name == node->name && pass.level == node->level)
            help += pass.parameters.empty()
                        ? tr("\n\nIt is listed as taking none.")
                        : tr("\n\nIt takes: %1").arg(displayName(pass.parameters).replace(';', "; "));
    if (!node->hiddenOptions.empty())
        help +=
            tr("\n\nNew parameters drop what the preset has set: %1.").arg(displayName(node->hiddenOptions));
    auto *dialog = deletedOnClose(new QInputDialog(&parent_));
    dialog->setWindowTitle(tr("Parameters"));
    dialog->setLabelText("<p style='white-space:pre-wrap'>" + help.toHtmlEscaped() + "</p>");
    dialog->setTextValue(QString::fromStdString(node->parameters));
    dialog->findChild<QLabel *>()->setWordWrap(true);
    dialog->resize(620, 0);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, isMlir, id = node->id](const QString &text) {
                edit(tr("Change the parameters of %1"), id, [&](Pipeline &pipeline) {
                    setParameters(pipeline, id,
                                  (isMlir ? text.trimmed() : QString(text).remove(' ')).toStdString());
                });
            });
    dialog->open();
}

void PipelineEditor::copyCommand() {
    const OptCommand command =
        document_.input().isMlir()
            ? mlirOptCommand(document_.input(), document_.settings(), document_.host().command)
            : optCommand(document_.input(), document_.settingsInUse(), document_.host().kind);
    QGuiApplication::clipboard()->setText(QString::fromStdString(command.text));
    QString caveats;
    for (const std::string &reason : command.inexact)
        caveats += "\n• " + displayName(reason);
    if (caveats.isEmpty())
        emit statusMessageRequested(tr("Copied the command."));
    else
        emit warningRequested(tr("Copied the command, but its result may differ from this one:") + caveats);
}

} // namespace irscope
