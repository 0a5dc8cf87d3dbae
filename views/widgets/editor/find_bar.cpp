#include "views/widgets/editor/find_bar.h"

#include "views/widgets/widgets.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextBlock>
#include <QToolButton>

#include <algorithm>

namespace irscope {
namespace {

QTextCursor selectionOf(const QTextBlock &block, std::pair<int, int> match) {
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + match.first);
    cursor.setPosition(cursor.position() + match.second, QTextCursor::KeepAnchor);
    return cursor;
}

} // namespace

FindBar::FindBar(QPlainTextEdit &editor)
    : QWidget(&editor), editor_(editor), find_(new QLineEdit), replacement_(new QLineEdit),
      outcome_(named("editorFindOutcome", new QLabel)), replaceRow_(new QWidget) {
    setAutoFillBackground(true);
    // Otherwise a click on a button would give the focus to the editor.
    setFocusPolicy(Qt::ClickFocus);
    setFocusProxy(find_);
    setNames(*find_, "editorFind", tr("Find"));
    setNames(*replacement_, "editorReplacement", tr("Replace with"));
    for (QLineEdit *field : {find_, replacement_})
        field->setPlaceholderText(field->accessibleName());
    const auto action = [this](const char *name, const QString &text, const QString &tip, auto act) {
        auto *made = named(name, new QAction(text, this));
        made->setToolTip(tip);
        connect(made, &QAction::triggered, this, act);
        return made;
    };
    const auto findAgain = [this] { findFrom(editor_.textCursor().selectionStart(), 1); };
    matchesCase_ = action("editorMatchCase", tr("Aa"), tr("Match upper and lower case"), findAgain);
    matchesWords_ = action("editorMatchWords", tr("Word"), tr("Match whole words only"), findAgain);
    matchesCase_->setCheckable(true);
    matchesWords_->setCheckable(true);
    connect(find_, &QLineEdit::textEdited, this, findAgain);
    hbox({{replacement_, 1},
          buttonFor(action("editorReplace", tr("Replace"), tr("Replace this match (Enter)"),
                           [this] { replace(); })),
          buttonFor(
              action("editorReplaceAll", tr("All"), tr("Replace all matches"), [this] { replaceAll(); }))},
         replaceRow_)
        ->setContentsMargins({});
    QBoxLayout *row =
        hbox({{find_, 1},
              buttonFor(action("editorFindPrevious", "↑", tr("Previous match (Shift+F3)"),
                               [this] { findNext(-1); })),
              buttonFor(action("editorFindNext", "↓", tr("Next match (F3)"), [this] { findNext(1); })),
              buttonFor(matchesCase_),
              buttonFor(matchesWords_),
              buttonFor(action("editorFindClose", "✕", tr("Close (Escape)"), [this] { finish(); }))});
    row->setSpacing(0);
    layOutPane(*this, {outcome_, row, replaceRow_}, 2, {4, 4, 4, 4});
    hide();
}

void FindBar::start(bool replaces) {
    setFont(QApplication::font());
    if (const QString selected = editor_.textCursor().selectedText();
        !selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator))
        find_->setText(selected);
    replaceRow_->setVisible(replaces && !editor_.isReadOnly());
    outcome_->hide();
    show();
    find_->setFocus();
    find_->selectAll();
    emit changed();
}

void FindBar::finish() {
    editor_.setFocus();
    hide();
    emit changed();
}

std::vector<std::pair<int, int>> FindBar::matchesIn(const QString &line) const {
    const QString wanted = isHidden() ? QString() : find_->text();
    const auto isInWord = [&](qsizetype at) {
        return at >= 0 && at < line.size() && (line[at].isLetterOrNumber() || line[at] == '_');
    };
    const Qt::CaseSensitivity cases = matchesCase_->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive;
    std::vector<std::pair<int, int>> matches;
    for (qsizetype at = 0; !wanted.isEmpty() && (at = line.indexOf(wanted, at, cases)) >= 0; ++at)
        if (!matchesWords_->isChecked() || !(isInWord(at - 1) || isInWord(at + wanted.size()))) {
            matches.emplace_back(static_cast<int>(at), static_cast<int>(wanted.size()));
            at += wanted.size() - 1;
        }
    return matches;
}

void FindBar::findNext(int direction) {
    if (isHidden()) {
        show();
        replaceRow_->hide();
    }
    const QTextCursor cursor = editor_.textCursor();
    findFrom(direction > 0 ? cursor.selectionEnd() : cursor.selectionStart() - 1, direction);
}

void FindBar::findFrom(int position, int direction) {
    const QTextDocument &text = *editor_.document();
    QTextBlock block = text.findBlock(std::max(position, 0));
    QTextCursor found;
    // The first line is searched again at the end, for the matches on the other side of the position.
    for (int count = 0; count <= text.blockCount() && found.isNull() && !find_->text().isEmpty(); ++count) {
        std::vector<std::pair<int, int>> matches = matchesIn(block.text());
        std::erase_if(matches, [&](const auto &match) {
            return count == 0 && (block.position() + match.first - position) * direction < 0;
        });
        if (!matches.empty())
            found = selectionOf(block, direction > 0 ? matches.front() : matches.back());
        block = direction > 0 ? block.next() : block.previous();
        if (!block.isValid())
            block = direction > 0 ? text.firstBlock() : text.lastBlock();
    }
    if (!found.isNull())
        editor_.setTextCursor(found);
    outcome_->setText(tr("No match"));
    outcome_->setVisible(found.isNull() && !find_->text().isEmpty());
    emit changed();
}

void FindBar::replace() {
    QTextCursor cursor = editor_.textCursor();
    const QTextBlock block = editor_.document()->findBlock(cursor.selectionStart());
    const std::pair selected(cursor.selectionStart() - block.position(),
                             cursor.selectionEnd() - cursor.selectionStart());
    if (!editor_.isReadOnly() && std::ranges::count(matchesIn(block.text()), selected) > 0)
        cursor.insertText(replacement_->text());
    findFrom(cursor.selectionEnd(), 1);
}

void FindBar::replaceAll() {
    if (editor_.isReadOnly())
        return;
    int count = 0;
    QTextCursor step = editor_.textCursor();
    step.beginEditBlock();
    for (QTextBlock block = editor_.document()->begin(); block.isValid(); block = block.next()) {
        const std::vector<std::pair<int, int>> matches = matchesIn(block.text());
        for (auto match = matches.rbegin(); match != matches.rend(); ++match, ++count)
            selectionOf(block, *match).insertText(replacement_->text());
    }
    step.endEditBlock();
    outcome_->setText(count == 1 ? tr("Replaced 1 match") : tr("Replaced %L1 matches").arg(count));
    outcome_->show();
    emit changed();
}

// No key is passed on, because the parent is the editor, which would type it.
void FindBar::keyPressEvent(QKeyEvent *event) {
    const int key = event->key();
    const bool isEnter = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (key == Qt::Key_Escape)
        finish();
    else if (isEnter && replacement_->hasFocus())
        replace();
    else if (isEnter || key == Qt::Key_F3)
        findNext(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    else if (key == Qt::Key_Tab || key == Qt::Key_Backtab)
        (find_->hasFocus() && replacement_->isVisible() ? replacement_ : find_)->setFocus(Qt::TabFocusReason);
    else if (event->modifiers() == Qt::ControlModifier && (key == Qt::Key_F || key == Qt::Key_H))
        start(key == Qt::Key_H);
}

} // namespace irscope
