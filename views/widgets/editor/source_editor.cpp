/// The editor's input and layout. source_editor_painting.cpp draws it.
#include "views/widgets/editor/source_editor.h"

#include "views/widgets/editor/code_editing.h"
#include "views/widgets/editor/find_bar.h"
#include "views/widgets/editor/message_strip.h"
#include "views/widgets/question.h"
#include "views/widgets/widgets.h"

#include <QMenu>
#include <QMimeData>
#include <QScrollBar>

#include <algorithm>

namespace irscope {
namespace {

QAction *commandFor(const QKeyEvent &event, const QList<QAction *> &commands) {
    // On some keyboards a sign such as "/" needs Shift.
    const bool isSign = event.key() < Qt::Key_A;
    const QKeySequence keys(event.key() |
                            (event.modifiers() & ~Qt::KeypadModifier & ~(isSign ? Qt::ShiftModifier : 0)));
    const auto found = std::ranges::find(commands, keys, &QAction::shortcut);
    return found == commands.end() ? nullptr : *found;
}

} // namespace

SourceEditor::SourceEditor(const Appearance &appearance, CodeDocument &code)
    : appearance_(appearance), gutter_(new QWidget(this)), notice_(new MessageStrip("editorNotice", this)),
      problem_(new MessageStrip("editorProblem", this)), find_(new FindBar(*this)) {
    setNames(*this, "sourceEditor", tr("Source"));
    setFrameShape(QFrame::NoFrame);
    setLineWrapMode(NoWrap);
    viewport()->setMouseTracking(true);
    gutter_->installEventFilter(this);
    problem_->setCursor(Qt::PointingHandCursor);
    problem_->clicked = [this] { goToMark(0); };
    addCommands();
    connect(&appearance, &Appearance::changed, this, &SourceEditor::restyle);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &SourceEditor::cursorMoved);
    connect(
        this, &QPlainTextEdit::blockCountChanged, this,
        [this] {
            placeParts();
            if (awaitedLine_ > 0)
                revealLine(awaitedLine_);
        },
        Qt::QueuedConnection);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &SourceEditor::updateSelections);
    connect(find_, &FindBar::changed, this, [this] {
        placeParts();
        updateSelections();
    });
    setCode(code);
    restyle();
}

SourceEditor::~SourceEditor() {
    setCountedAsVisible(false);
    disconnect(this, nullptr, this, nullptr);
    verticalScrollBar()->disconnect(this);
}

// The actions belong to no widget, and `event` takes their keys. The window has other uses for some of the
// keys, and Qt would find those shortcuts ambiguous.
void SourceEditor::addCommands() {
    const auto add = [this](const QString &text, const QKeySequence &keys, auto act) {
        QAction *action = commands_.emplace_back(new QAction(text, this));
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, act);
        return action;
    };
    add(tr("Find in the source"), Qt::CTRL | Qt::Key_F, [this] { startFind(); });
    editCommands_ << add(tr("Replace in the source"), Qt::CTRL | Qt::Key_H, [this] { startFind(true); });
    add(tr("Next match"), Qt::Key_F3, [this] { find_->findNext(1); });
    add(tr("Previous match"), Qt::SHIFT | Qt::Key_F3, [this] { find_->findNext(-1); });
    editCommands_ << add(tr("Comment or uncomment lines"), Qt::CTRL | Qt::Key_Slash, [this] {
        QTextCursor cursor = textCursor();
        toggleComment(*code_, cursor);
    });
    add(tr("Next error or warning"), Qt::Key_F8, [this] { goToMark(1); });
    add(tr("Previous error or warning"), Qt::SHIFT | Qt::Key_F8, [this] { goToMark(-1); });
    add(tr("Go to line…"), Qt::CTRL | Qt::Key_G, [this] {
        askForText(this, tr("Go to line"), tr("Line, from 1 to %L1:").arg(blockCount()), {},
                   [this](const QString &line) {
                       if (line.toInt() > 0)
                           setTextCursor(QTextCursor(
                               code_->findBlockByNumber(std::min(line.toInt(), blockCount()) - 1)));
                   });
    });
}

void SourceEditor::setCode(CodeDocument &code) {
    if (code_ == &code)
        return;
    setCountedAsVisible(false);
    for (const QMetaObject::Connection &connection : std::as_const(connections_))
        disconnect(connection);
    setExtraSelections({});
    code_ = &code;
    setDocument(&code);
    setCountedAsVisible(isVisible());
    const auto showMarks = [this] {
        showMessages();
        updateSelections();
        viewport()->update();
    };
    connections_ = {connect(&code, &CodeDocument::loaded, this, &SourceEditor::codeLoaded),
                    connect(&code, &CodeDocument::edited, this, &SourceEditor::updateSelections),
                    connect(&code, &CodeDocument::marksChanged, this, showMarks),
                    connect(&code, &CodeDocument::noticeChanged, this, &SourceEditor::showNotice),
                    connect(&code, &CodeDocument::focusRequested, this, [this] {
                        if (isVisible())
                            setFocus();
                    })};
    awaitedLine_ = 0;
    codeLoaded();
    showNotice();
    showMarks();
}

void SourceEditor::codeLoaded() {
    const bool isFixed = code_->isReadOnly();
    setTextInteractionFlags(isFixed ? Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard
                                    : Qt::TextEditorInteraction);
    setAttribute(Qt::WA_InputMethodEnabled, !isFixed);
    for (QAction *action : std::as_const(editCommands_))
        action->setEnabled(!isFixed);
    cursorLine_ = 1;
    moveCursor(QTextCursor::Start);
    placeParts();
}

void SourceEditor::restyle() {
    const Theme &theme = appearance_.theme();
    setFont(codeFont(appearance_.codePixels()));
    QPalette colours;
    colours.setColor(QPalette::Base, theme.background);
    colours.setColor(QPalette::Text, theme.text);
    setPalette(colours);
    showNotice();
    showMessages();
    updateSelections();
}

void SourceEditor::setLineTints(QHash<int, QColor> tints) {
    tints_ = std::move(tints);
    viewport()->update();
    gutter_->update();
}

void SourceEditor::setLinkedLine(int line) {
    if (std::exchange(linkedLine_, line) == line)
        return;
    viewport()->update();
    gutter_->update();
}

void SourceEditor::revealLine(int line) {
    // Wait until the lines after it are loaded too, so that it is not shown at the bottom edge.
    const int rows = viewport()->height() / fontMetrics().lineSpacing();
    awaitedLine_ = code_->isLoading() && blockCount() < line + rows ? line : 0;
    const QTextBlock block = code_->blockOfCompiledLine(line);
    if (awaitedLine_ != 0 || !block.isValid() || viewport()->rect().contains(rectOfLine(line)))
        return;
    // The scroll bar counts rows, and a line that wraps has more than one only once it has been laid out.
    for (int above = std::max(block.blockNumber() - rows / 3, 0); above < block.blockNumber(); ++above)
        code_->documentLayout()->blockBoundingRect(code_->findBlockByNumber(above));
    verticalScrollBar()->setValue(block.firstLineNumber() - rows / 3);
}

void SourceEditor::goToLine(int line) {
    revealLine(line);
    if (const QTextBlock block = code_->blockOfCompiledLine(line);
        block.isValid() && block != textCursor().block())
        setTextCursor(QTextCursor(block));
}

int SourceEditor::currentLine() const {
    return code_->compiledLineOf(textCursor().block());
}

QRect SourceEditor::rectOfLine(int line) const {
    const QTextBlock wanted = code_->blockOfCompiledLine(line);
    for (const auto &[block, rect] : visibleBlocks())
        if (block == wanted)
            return rect.toRect();
    return {};
}

std::vector<std::pair<QTextBlock, QRectF>> SourceEditor::visibleBlocks() const {
    std::vector<std::pair<QTextBlock, QRectF>> blocks;
    QTextBlock block = firstVisibleBlock();
    for (qreal top = blockBoundingGeometry(block).translated(contentOffset()).top();
         block.isValid() && top < viewport()->height(); block = block.next()) {
        // The last block's height includes the document's margin.
        const qreal height =
            blockBoundingRect(block).height() - (block.next().isValid() ? 0 : code_->documentMargin());
        blocks.emplace_back(block, QRectF(0, top, viewport()->width(), height));
        top += height;
    }
    return blocks;
}

QTextBlock SourceEditor::blockAt(int y) const {
    for (const auto &[block, rect] : visibleBlocks())
        if (y >= rect.top() && y < rect.bottom())
            return block;
    return {};
}

void SourceEditor::startFind(bool replaces) {
    find_->start(replaces);
}

void SourceEditor::goToMark(int direction) {
    std::vector<int> places;
    for (const CodeDocument::Mark &mark : code_->marks())
        if (!mark.range.isNull())
            places.push_back(mark.range.selectionStart());
    if (places.empty() || (direction == 0 && shownMark()->range.isNull()))
        return;
    std::ranges::sort(places);
    QTextCursor cursor = textCursor();
    const auto next = std::ranges::upper_bound(places, cursor.position() - (direction < 0));
    cursor.setPosition(direction == 0  ? shownMark()->range.selectionStart()
                       : direction > 0 ? (next == places.end() ? places.front() : *next)
                                       : (next == places.begin() ? places.back() : next[-1]));
    setTextCursor(cursor);
    setFocus();
}

const CodeDocument::Mark *SourceEditor::markIn(const QTextBlock &block) const {
    const CodeDocument::Mark *found = nullptr;
    for (const CodeDocument::Mark &mark : code_->marks())
        if (mark.isIn(block) && (!found || mark.isError > found->isError))
            found = &mark;
    return found;
}

const CodeDocument::Mark *SourceEditor::shownMark() const {
    const std::vector<CodeDocument::Mark> &marks = code_->marks();
    const auto error = std::ranges::find(marks, true, &CodeDocument::Mark::isError);
    const CodeDocument::Mark *here = markIn(textCursor().block());
    if (error != marks.end() && !(here && here->isError))
        return &*error;
    return here || marks.empty() ? here : &marks.front();
}

void SourceEditor::showNotice() {
    const Theme &theme = appearance_.theme();
    notice_->showNotice(code_->notice(),
                        code_->notice().choices.empty() ? theme.panel : theme.tint(theme.changed, 0.18F),
                        theme.text);
    placeParts();
}

void SourceEditor::showMessages() {
    const Theme &theme = appearance_.theme();
    const CodeDocument::Mark *mark = shownMark();
    QString text;
    if (mark && mark->range.isNull()) {
        text = tr("Error: %1").arg(mark->message.left(400)) + '\n' + code_->outcome();
    } else if (mark) {
        text = (mark->isError ? tr("Error in line %1: %2") : tr("Warning in line %1: %2"))
                   .arg(QString::number(code_->findBlock(mark->range.selectionStart()).blockNumber() + 1),
                        mark->message.left(200));
        if (const std::size_t others = code_->marks().size() - 1; others > 0)
            text += tr(" (%L1 more: F8)").arg(others);
        if (!code_->outcome().isEmpty())
            text += '\n' + code_->outcome();
    }
    problem_->showNotice({text.trimmed()},
                         theme.tint(mark && mark->isError ? theme.removed : theme.changed, 0.14F),
                         theme.text);
    placeParts();
}

void SourceEditor::cursorMoved() {
    if (!code_)
        return;
    updateSelections();
    gutter_->update();
    if (const int line = textCursor().blockNumber() + 1; std::exchange(cursorLine_, line) != line) {
        if (!code_->marks().empty())
            showMessages();
        emit currentLineChanged(currentLine());
    }
}

void SourceEditor::placeParts() {
    const QRect all = contentsRect();
    const int width = all.width() - (verticalScrollBar()->isVisible() ? verticalScrollBar()->width() : 0);
    const auto heightOf = [width](const QWidget *part) {
        return part->isHidden()            ? 0
               : part->hasHeightForWidth() ? part->heightForWidth(width)
                                           : part->sizeHint().height();
    };
    // Messages and the find bar are below the text, so that it does not move when they appear.
    const QMargins margins(
        fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10)) + "000"),
        heightOf(notice_), 0, heightOf(problem_) + heightOf(find_));
    if (margins != viewportMargins())
        setViewportMargins(margins);
    const QRect text = viewport()->geometry();
    gutter_->setGeometry(all.left(), text.top(), margins.left(), text.height());
    notice_->setGeometry(all.left(), all.top(), width, margins.top());
    problem_->setGeometry(all.left(), text.bottom() + 1, width, heightOf(problem_));
    find_->setGeometry(all.left(), text.bottom() + 1 + heightOf(problem_), width, heightOf(find_));
}

void SourceEditor::setCountedAsVisible(bool isVisible) {
    if (std::exchange(isCountedAsVisible_, isVisible) != isVisible && code_)
        code_->visibleEditors += isVisible ? 1 : -1;
}

void SourceEditor::resizeEvent(QResizeEvent *event) {
    QPlainTextEdit::resizeEvent(event);
    placeParts();
}

void SourceEditor::showEvent(QShowEvent *event) {
    QPlainTextEdit::showEvent(event);
    setCountedAsVisible(true);
}

void SourceEditor::hideEvent(QHideEvent *event) {
    QPlainTextEdit::hideEvent(event);
    setCountedAsVisible(false);
}

bool SourceEditor::event(QEvent *event) {
    if (event->type() != QEvent::ShortcutOverride)
        return QPlainTextEdit::event(event);
    auto &key = static_cast<QKeyEvent &>(*event);
    // Until the text has been edited, Ctrl+Z is left to the window, which undoes changes to the pipeline.
    if ((key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo)) && !code_->isUndoAvailable() &&
        !code_->isRedoAvailable())
        return false;
    const QAction *command = commandFor(key, commands_);
    const bool moves = key.key() >= Qt::Key_Home && key.key() <= Qt::Key_PageDown &&
                       !(key.modifiers() & (Qt::AltModifier | Qt::ControlModifier));
    if ((command && command->isEnabled()) || moves || key.matches(QKeySequence::Copy) ||
        (key.key() == Qt::Key_Escape && find_->isVisible())) {
        event->accept();
        return true;
    }
    return QPlainTextEdit::event(event);
}

bool SourceEditor::editFor(const QKeyEvent &event) {
    const int key = event.key();
    const bool isPlain = !(event.modifiers() & (Qt::ControlModifier | Qt::AltModifier));
    QTextCursor cursor = textCursor();
    if (isPlain && key == Qt::Key_Home)
        moveHome(cursor,
                 event.modifiers() & Qt::ShiftModifier ? QTextCursor::KeepAnchor : QTextCursor::MoveAnchor);
    else if (!isReadOnly() && isPlain && (key == Qt::Key_Return || key == Qt::Key_Enter))
        breakLine(*code_, cursor);
    else if (!isReadOnly() && isPlain && key == Qt::Key_Tab)
        indent(*code_, cursor);
    else if (!isReadOnly() && isPlain && key == Qt::Key_Backtab)
        unindent(*code_, cursor);
    else if (!isReadOnly() && (event.text() == "{" || event.text() == "}"))
        insertBrace(*code_, cursor, event.text()[0]);
    else if (isReadOnly() || !isPlain || key != Qt::Key_Backspace || !deleteIndent(*code_, cursor))
        return false;
    setTextCursor(cursor);
    return true;
}

void SourceEditor::keyPressEvent(QKeyEvent *event) {
    if (QAction *command = commandFor(*event, commands_); command && command->isEnabled())
        command->trigger();
    else if (event->key() == Qt::Key_Escape && find_->isVisible())
        find_->finish();
    else if (!editFor(*event))
        QPlainTextEdit::keyPressEvent(event);
}

bool SourceEditor::viewportEvent(QEvent *event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::ToolTip) {
        showToolTip(static_cast<QHelpEvent &>(*event), *viewport());
        return true;
    }
    const bool isHandled = QPlainTextEdit::viewportEvent(event);
    if (type != QEvent::MouseMove && type != QEvent::Leave && type != QEvent::MouseButtonRelease)
        return isHandled;
    const auto *mouse = type == QEvent::Leave ? nullptr : static_cast<QMouseEvent *>(event);
    const int line = mouse ? code_->compiledLineOf(blockAt(mouse->pos().y())) : 0;
    if (std::exchange(hoveredLine_, line) != line)
        emit hoveredLineChanged(line);
    if (type == QEvent::MouseButtonRelease && mouse->button() == Qt::LeftButton && line > 0)
        emit lineClicked(line);
    return isHandled;
}

bool SourceEditor::eventFilter(QObject *watched, QEvent *event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) {
        paintGutter();
    } else if (watched == gutter_ && event->type() == QEvent::ToolTip) {
        showToolTip(static_cast<QHelpEvent &>(*event), *gutter_);
    } else if (watched == gutter_ && event->type() == QEvent::MouseButtonPress) {
        if (const QTextBlock block = blockAt(static_cast<QMouseEvent *>(event)->pos().y()); block.isValid()) {
            setTextCursor(QTextCursor(block));
            emit lineClicked(currentLine());
        }
    } else {
        return QPlainTextEdit::eventFilter(watched, event);
    }
    return true;
}

void SourceEditor::contextMenuEvent(QContextMenuEvent *event) {
    if (event->reason() == QContextMenuEvent::Mouse && !textCursor().hasSelection())
        setTextCursor(cursorForPosition(event->pos()));
    QMenu *menu = deletedOnClose(createStandardContextMenu());
    menu->addSeparator();
    menu->addActions(commands_);
    menu->popup(event->globalPos());
}

// Qt's own copy replaces no-break spaces and U+2028, so moving a string would change it.
QMimeData *SourceEditor::createMimeDataFromSelection() const {
    auto *data = new QMimeData;
    data->setText(textCursor().selectedText().replace(QChar::ParagraphSeparator, '\n'));
    return data;
}

bool SourceEditor::canInsertFromMimeData(const QMimeData *data) const {
    // The window opens a file that is dropped on it.
    return !data->urls().value(0).isLocalFile() && QPlainTextEdit::canInsertFromMimeData(data);
}

void SourceEditor::insertFromMimeData(const QMimeData *data) {
    const bool replacesAll = textCursor().selectedText().trimmed().size() == code_->text().trimmed().size();
    if (!replacesAll || !code_->takeWholePaste || !code_->takeWholePaste(data->text()))
        QPlainTextEdit::insertFromMimeData(data);
}

} // namespace irscope
