#include "views/tabs/text/text_view.h"

#include "analysis/explain/remarks.h"
#include "views/shell/workbench.h"
#include "views/tabs/text/text_pane.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace irscope {

TextView::TextView(Selection &selection, Appearance &appearance)
    : View(selection), appearance_(appearance), pane_(new TextPane(selection, appearance)),
      leftTitle_(plainLabel()), rightTitle_(plainLabel()),
      sideBySide_(makeOption(
          "sideBySide", tr("Side by side"),
          tr("Always two columns. With neither this nor Unified, the room and the change decide"), false)),
      unified_(makeOption(
          "unified", tr("Unified"),
          tr("Always one column. With neither this nor Side by side, the room and the change decide"),
          false)),
      folded_(makeOption("foldUnchanged", tr("&Fold unchanged lines"),
                         tr("Hide the lines far from any change; a click opens a fold"), true)),
      wraps_(makeOption("wrapLines", tr("&Wrap long lines"), tr("Break long lines at the edge of the pane"),
                        true)),
      blame_(makeOption(
          "blame", tr("Blame"),
          tr("Beside each line, the step that last made, changed or moved it; a click goes there"), false)),
      remarks_(makeOption("showRemarks", tr("&Remarks"),
                          tr("What the step's pass said, under its instruction"), true)) {
    connect(pane_, &TextPane::viewportResized, this, &TextView::invalidate, Qt::QueuedConnection);
    connect(&appearance, &Appearance::changed, this, &TextView::invalidate);
    setFocusProxy(pane_);
    auto *titles = new QHBoxLayout;
    titles->setContentsMargins(6, 2, 6, 3);
    for (QLabel *title : {leftTitle_, rightTitle_}) {
        title->setForegroundRole(QPalette::PlaceholderText);
        titles->addWidget(title, 1);
    }
    setContent(makeToolbar(), pane_)->insertLayout(1, titles);
}

QWidget *TextView::makeToolbar() {
    auto *bar = new QToolBar;
    const auto shortcut = [&](const QString &text, const QKeySequence &keys, auto act) {
        auto *action = new QAction(text, this);
        action->setShortcut(keys);
        action->setToolTip(QStringLiteral("%1 (%2)").arg(text, keys.toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, act);
        addAction(action);
        return action;
    };
    auto *arrangements = new QActionGroup(this);
    arrangements->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    arrangements->addAction(sideBySide_);
    arrangements->addAction(unified_);
    bar->addActions({sideBySide_, unified_});
    bar->addSeparator();
    bar->addActions({blame_, appearance_.exactTextAction()});
    auto *shown = named("shownInText", new QToolButton);
    shown->setText(tr("Show"));
    shown->setPopupMode(QToolButton::InstantPopup);
    shown->setMenu(new QMenu(shown));
    shown->menu()->setToolTipsVisible(true);
    shown->menu()->addActions({folded_, wraps_, remarks_});
    shown->menu()->addSeparator();
    shown->menu()->addActions(appearance_.readableActions());
    bar->addWidget(shown);
    bar->addSeparator();
    QAction *previous =
        shortcut(tr("Previous change"), Qt::SHIFT | Qt::Key_F7, [this] { pane_->goToChange(-1); });
    QAction *next = shortcut(tr("Next change"), Qt::Key_F7, [this] { pane_->goToChange(1); });
    previous->setIcon(icon("up"));
    next->setIcon(icon("down"));
    bar->addActions({previous, next});
    bar->addSeparator();

    addFindField(*bar, "findText", tr("Find in the text"));
    find_->setPlaceholderText(tr("Find"));
    connect(find_, &QLineEdit::textChanged, this, [this] { search(0); });
    connect(find_, &QLineEdit::returnPressed, this, [this] { search(1); });
    matches_ = named("matches", shortcut(tr("Next match"), Qt::Key_F3, [this] { search(1); }));
    bar->addAction(matches_);
    shortcut(tr("Previous match"), Qt::SHIFT | Qt::Key_F3, [this] { search(-1); });
    addWidgetShortcut(*find_, tr("Back to the text"), Qt::Key_Escape, [this] { pane_->setFocus(); });
    return bar;
}

void TextView::addContextAction(QAction *action) {
    pane_->addAction(action);
}

void TextView::search(std::optional<int> direction) {
    const int count = pane_->mark(find_->text());
    const int at = direction ? pane_->goToMatch(*direction) : 0;
    matches_->setVisible(!find_->text().isEmpty());
    matches_->setText(count == 0 ? tr("no match")
                      : at == 0  ? tr("%1 found").arg(count)
                                 : tr("%1 of %2").arg(at).arg(count));
}

void TextView::refresh() {
    const Trace &trace = selection_.after().trace;
    pane_->setShowsBlame(blame_->isChecked());
    using Arrangement = TextLayout::Arrangement;
    constexpr int narrowest = 24;
    const TextViewport viewport = pane_->textViewport();
    const TextLayout::Format format{
        .arrangement = unified_->isChecked()      ? Arrangement::Unified
                       : sideBySide_->isChecked() ? Arrangement::SideBySide
                                                  : Arrangement::Automatic,
        .folded = folded_->isChecked(),
        .wraps = wraps_->isChecked(),
        .remarks = remarks_->isChecked() && !selection_.isWholeRun(),
        .shortNames = appearance_.readable().shortNames,
        .columns = {std::max(viewport.columnsInView(1), narrowest),
                    std::max(viewport.columnsInView(2), narrowest)},
        // The pane's height, unlike the viewport's, does not depend on the horizontal scroll bar.
        .rowsInView = int(pane_->height() / viewport.style.height),
        .pixels = appearance_.codePixels()};
    const std::shared_ptr<const Comparison> shown = selection_.comparison(appearance_.readable());
    // During a run the selected step changes far more often than the text, so skip needless layouts.
    if (pane_->textLayout().format() != format || pane_->textLayout().comparison() != shown) {
        std::vector<Remark> remarks;
        for (const Remark &remark : trace.outputOf(selection_.after().step).remarks)
            if (const ValueId function = selection_.after().function;
                function == ValueId::None || remark.functionId == function)
                remarks.emplace_back(remark).message = messageWithLines(trace, remark);
        pane_->present(TextLayout(shown, format, remarks, selection_.after().function),
                       trace.hasInput() ? tr("The function does not exist at this step.") : QString());
        search(std::nullopt);
    }
    const QString before = selection_.titleOf(selection_.before());
    const QString after = selection_.titleOf(selection_.after());
    const bool split = pane_->textLayout().sides() == 2;
    rightTitle_->setVisible(split);
    rightTitle_->setText(tr("After: %1").arg(after));
    leftTitle_->setText(!trace.hasInput() ? QString()
                        : split           ? tr("Before: %1").arg(before)
                        : before == after ? tr("At %1").arg(after)
                        : shown->differs  ? tr("From %1 to %2").arg(before, after)
                                          : tr("No change from %1 to %2").arg(before, after));
}

void TextView::showEvent(QShowEvent *event) {
    View::showEvent(event);
    pane_->revealSelection();
}

View *makeTextView(Workbench &workbench) {
    return new TextView(workbench.selection, workbench.appearance);
}

} // namespace irscope
