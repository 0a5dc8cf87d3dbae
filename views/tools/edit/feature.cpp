/// Adds the actions that edit a function to the window.
#include "document/function_edit.h"
#include "views/shell/workbench.h"
#include "views/tools/edit/function_editor.h"
#include "views/widgets/view.h"
#include "views/widgets/widgets.h"

#include <QMenu>
#include <QPointer>

#include <algorithm>

namespace irscope {
namespace {

QString whereApplied(const FunctionEdit &edit, const Appearance &appearance) {
    return edit.after.node == NodeId::None
               ? QObject::tr("in the input")
               : QObject::tr("after %1 on %2")
                     .arg(displayName(edit.after.pass), appearance.nameOf(edit.after.unit));
}

class EditController : public QObject {
public:
    explicit EditController(Workbench &workbench) : QObject(&workbench.owner()), workbench_(workbench) {
        QMenu &menu = workbench.menu(Workbench::Menu::Investigate);
        QAction *action =
            menu.addAction(tr("&Edit function at this step"), Qt::Key_F4, this, [this] { editSelected(); });
        action->setObjectName("editFunction");
        workbench.requireInput(action, Capability::Edit);
        list_ = named("edits", menu.addMenu(tr("Your e&dits")));
        list_->setEnabled(false);
        connect(&workbench.document, &Document::settingsChanged, this, &EditController::listEdits);
        connect(&workbench.document, &Document::runStarted, this, [this] { awaited_.reset(); });
        connect(&workbench.selection, &Selection::traceReplaced, this, &EditController::showAwaited,
                Qt::QueuedConnection);
        connect(&workbench.selection, &Selection::traceGrew, this, &EditController::showAwaited,
                Qt::QueuedConnection);
        connect(&workbench.selection, &Selection::locationChanged, this, &EditController::closeIfMoved);
        workbench.waitFor([this] {
            return std::ranges::any_of(
                open_, [](const OpenEditor &open) { return open.editor && open.editor->isChecking(); });
        });
    }

private:
    struct OpenEditor {
        std::string input;               ///< Drafts are kept when another file is opened.
        QPointer<FunctionEditor> editor; ///< The view that it covers owns it.
    };
    using Place = std::pair<std::string, std::optional<StepKey>>;

    void editSelected() {
        const Selection &selection = workbench_.selection;
        const Trace &trace = selection.trace();
        const Settings &settings = workbench_.document.settings();
        const std::string why =
            selection.function() == ValueId::None
                ? "select a function first"
                : whyNotEditable(trace, settings.pipeline, selection.function(), selection.step());
        if (!why.empty())
            return workbench_.showError(
                tr("nothing can be edited here: %1").arg(QString::fromStdString(why)));
        const FunctionEdit edit = startEdit(trace, selection.function(), selection.step());
        const auto old = std::ranges::find_if(
            settings.edits, [&](const FunctionEdit &other) { return isSamePlace(edit, other); });
        show(old == settings.edits.end() ? edit : *old);
    }

    void show(FunctionEdit edit) {
        // A saved document's input has no path, so the name is part of the key.
        const std::string input = workbench_.document.input().path + '\n' + workbench_.document.input().name;
        for (const OpenEditor &open : open_)
            if (open.editor) {
                open.editor->finish();
                if (!open.editor->hasDraft())
                    delete open.editor;
            }
        std::erase_if(open_, [](const OpenEditor &open) { return !open.editor; });
        auto found = std::ranges::find_if(open_, [&](const OpenEditor &open) {
            return open.input == input && isSamePlace(open.editor->start(), edit);
        });
        if (found == open_.end()) {
            const QString title = tr("Editing %1 %2")
                                      .arg(workbench_.appearance.nameOf(edit.function),
                                           whereApplied(edit, workbench_.appearance));
            auto *editor =
                new FunctionEditor(workbench_.document, workbench_.appearance, std::move(edit), title);
            editor->editApplied = [this](const FunctionEdit &checked) { applyEdit(checked); };
            found = open_.insert(open_.end(), {input, editor});
        }
        openedAt_ = place();
        found->editor->showOver(workbench_.currentView());
    }

    /// Returns what is selected, in a form that a rerun does not change.
    [[nodiscard]] Place place() const {
        const Selection &selection = workbench_.selection;
        return {selection.trace().nameAt(selection.function(), selection.step()),
                selection.isWholeRun() ? std::nullopt
                                       : std::optional(selection.trace().keyOf(selection.step()))};
    }

    /// Hides the editor when the user goes to another step or function.
    void closeIfMoved() {
        for (const OpenEditor &open : open_)
            if (open.editor && !open.editor->isHidden() && workbench_.selection.trace().hasInput() &&
                place() != openedAt_)
                open.editor->finish();
    }

    void applyEdit(const FunctionEdit &edit) {
        workbench_.document.edit(tr("Edit %1").arg(workbench_.appearance.nameOf(edit.function)),
                                 [&](Settings &settings) { putEdit(settings, edit); });
        awaited_ = edit;
        showAwaited();
    }

    /// Selects the step of the edit that was just applied, once the run has reached it.
    void showAwaited() {
        Selection &selection = workbench_.selection;
        if (!awaited_ || !selection.isCurrent())
            return;
        if (const auto step = findEditStep(selection.trace(), *awaited_);
            step && *step <= selection.reached()) {
            awaited_.reset();
            selection.reveal(*step);
        }
    }

    /// Fills the menu of edits, which is the only way to open an edit whose step no longer occurs.
    void listEdits() {
        list_->clear();
        for (const FunctionEdit &edit : workbench_.document.settings().edits) {
            const QString text =
                workbench_.appearance.nameOf(edit.function) + ' ' + whereApplied(edit, workbench_.appearance);
            list_->addAction(plainMenuText(list_->fontMetrics().elidedText(text, Qt::ElideMiddle, 600)), this,
                             [this, edit] { show(edit); });
        }
        list_->setEnabled(!list_->isEmpty());
    }

    Workbench &workbench_;
    QMenu *list_ = nullptr;
    std::vector<OpenEditor> open_;
    Place openedAt_;
    std::optional<FunctionEdit> awaited_;
};

} // namespace

void addEditing(Workbench &workbench) {
    new EditController(workbench);
}

} // namespace irscope
