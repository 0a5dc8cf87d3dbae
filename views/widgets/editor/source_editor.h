/// The editor for source and IR: line numbers, indenting, bracket matching, find and replace, and error
/// marks.
///
/// The line numbers in this interface count from 1 in the text that the shown result was compiled from, as
/// debug locations do. The editor maps them to the text as it is now. Line 0 is no line.
#pragma once

#include "views/widgets/editor/code_document.h"
#include "views/widgets/line_note.h"

#include <QPlainTextEdit>
#include <QPointer>

namespace irscope {

class FindBar;
class MessageStrip;

class SourceEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    SourceEditor(const Appearance &appearance, CodeDocument &code);
    ~SourceEditor() override;

    /// Shows another text. The editor does not own it.
    void setCode(CodeDocument &code);
    [[nodiscard]] CodeDocument &code() const { return *code_; }

    /// Sets the background colours of lines, in place of the earlier ones.
    void setLineTints(QHash<int, QColor> tints);
    /// Marks lines in the gutter, and shows the text of each note after its line.
    void setLineNotes(QHash<int, LineNote> notes);
    [[nodiscard]] const QHash<int, LineNote> &lineNotes() const { return notes_; }
    /// Marks one line with a bar and a bold number, such as the line of the hovered instruction.
    void setLinkedLine(int line);
    /// Scrolls to a line unless it is in view. The cursor stays where it is.
    void revealLine(int line);
    /// Moves the cursor to a line, and scrolls there.
    void goToLine(int line);
    [[nodiscard]] int currentLine() const;
    /// Returns the rectangle of a line in the viewport; it is null if the line is not in view.
    [[nodiscard]] QRect rectOfLine(int line) const;

    /// Opens the find bar, with or without the field for the replacement.
    void startFind(bool replaces = false);
    /// Moves the cursor to the next error or warning, for -1 to the previous one, and for 0 to the one whose
    /// message is shown.
    void goToMark(int direction);
    /// Returns the editor's own commands, whose keys work while it has the focus.
    [[nodiscard]] const QList<QAction *> &commands() const { return commands_; }

signals:
    void hoveredLineChanged(int line);
    /// The cursor has moved to another line.
    void currentLineChanged(int line);
    void lineClicked(int line);

protected:
    bool event(QEvent *event) override;
    bool viewportEvent(QEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    [[nodiscard]] QMimeData *createMimeDataFromSelection() const override;
    [[nodiscard]] bool canInsertFromMimeData(const QMimeData *data) const override;
    void insertFromMimeData(const QMimeData *data) override;

private:
    void addCommands();
    void restyle();
    void codeLoaded();
    void cursorMoved();
    void placeParts();
    void showNotice();
    void showMessages();
    /// Handles the keys that depend on the code, such as Enter and Tab. Returns false for any other.
    bool editFor(const QKeyEvent &event);
    /// Underlines the marks, and highlights the matching bracket and the search matches in view.
    void updateSelections();
    void setCountedAsVisible(bool isVisible);
    /// Returns the blocks in view, each with its rectangle in the viewport.
    [[nodiscard]] std::vector<std::pair<QTextBlock, QRectF>> visibleBlocks() const;
    [[nodiscard]] QTextBlock blockAt(int y) const;
    /// Returns the first error of a line, or else its first warning, or null.
    [[nodiscard]] const CodeDocument::Mark *markIn(const QTextBlock &block) const;
    /// Returns the mark whose message is shown below the text: an error before a warning, and one on the
    /// cursor's line before others.
    [[nodiscard]] const CodeDocument::Mark *shownMark() const;
    void showToolTip(const QHelpEvent &event, QWidget &over);
    /// Returns the note of a line, or null.
    [[nodiscard]] const LineNote *noteIn(const QTextBlock &block) const;
    void paintGutter();

    const Appearance &appearance_;
    QPointer<CodeDocument> code_;
    QList<QMetaObject::Connection> connections_; ///< To the signals of `code_`.
    QWidget *gutter_;
    MessageStrip *notice_;
    MessageStrip *problem_;
    FindBar *find_;
    QList<QAction *> commands_;
    QList<QAction *> editCommands_; ///< The commands that change the text.
    QHash<int, QColor> tints_;
    QHash<int, LineNote> notes_;
    int linkedLine_ = 0;
    int hoveredLine_ = 0;
    int cursorLine_ = 0;
    int awaitedLine_ = 0; ///< The line to reveal once it has been loaded.
    bool isCountedAsVisible_ = false;
};

} // namespace irscope
