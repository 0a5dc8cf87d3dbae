/// The text that one or more SourceEditors show, with its language, highlighting and diagnostics.
#pragma once

#include "syntax/diagnostics.h"
#include "syntax/source_tokens.h"
#include "views/widgets/appearance.h"

#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTimer>

#include <functional>
#include <optional>

namespace irscope {

class Highlighter;

class CodeDocument : public QTextDocument {
    Q_OBJECT

public:
    /// A diagnostic, whose range moves with the text while that is edited.
    struct Mark {
        QTextCursor range; ///< Null if the diagnostic has no place.
        bool isError = true;
        QString message;

        [[nodiscard]] bool isIn(const QTextBlock &block) const {
            return !range.isNull() && block.contains(range.selectionStart());
        }
    };

    /// A message above the text, with a button for each choice.
    struct Notice {
        QString text;
        std::vector<std::pair<QString, std::function<void()>>> choices;
    };

    explicit CodeDocument(const Appearance &appearance, QObject *parent = nullptr);

    /// Replaces the text, and clears undo, marks and notice. Lines must end in "\n". A long read-only text is
    /// added piece by piece once an editor shows it, so that the window never stalls.
    void load(const QString &text, SourceLanguage language, bool isReadOnly);
    /// Changes the text as one undo step. Only the part that differs is replaced, so cursors keep their
    /// place.
    void replaceText(const QString &text);
    /// Returns the text, unchanged. `toPlainText` would replace no-break spaces.
    [[nodiscard]] QString text() const;
    [[nodiscard]] SourceLanguage language() const { return language_; }
    [[nodiscard]] bool isReadOnly() const { return isReadOnly_; }
    [[nodiscard]] bool isLoading() const { return !unloaded_.isEmpty(); }
    /// Returns the tokens of a line. Their offsets are positions in the block.
    [[nodiscard]] std::vector<Token> tokensOf(const QTextBlock &block) const;
    /// Loads the rest of the text, and colours these lines. An editor calls it for the lines that it shows.
    void prepareToShow(QTextBlock first, int lines);

    /// `outcome` is a sentence on what follows from the errors.
    void setDiagnostics(const std::vector<Diagnostic> &diagnostics, const QString &outcome = {});
    [[nodiscard]] const std::vector<Mark> &marks() const { return marks_; }
    [[nodiscard]] bool hasErrors() const;
    [[nodiscard]] const QString &outcome() const { return outcome_; }
    void setNotice(Notice notice);
    [[nodiscard]] const Notice &notice() const { return notice_; }

    /// Sets the text that the shown result was compiled from. It differs from `text` while that has errors.
    void setCompiledText(const QString &text);
    /// Returns a block's line in the compiled text, from 1; 0 for a line that was added since.
    [[nodiscard]] int compiledLineOf(const QTextBlock &block) const;
    /// Returns the block that a line of the compiled text has become; it is invalid if the line is gone.
    [[nodiscard]] QTextBlock blockOfCompiledLine(int line) const;

    /// Called when a paste would replace the whole text. If it returns true, the editor does not paste.
    std::function<bool(const QString &)> takeWholePaste;
    /// The number of editors that show this text now.
    int visibleEditors = 0;

signals:
    /// The text has changed, other than by `load`. Qt's own signals are also emitted when colours change.
    void edited();
    /// The text is a new one, which editors show from its start.
    void loaded();
    void marksChanged();
    void noticeChanged();
    /// Asks a visible editor to take the keyboard focus.
    void focusRequested();

private:
    void loadPiece();
    [[nodiscard]] const std::vector<int> &compiledLines() const;

    Highlighter *highlighter_ = nullptr;
    SourceLanguage language_ = SourceLanguage::Plain;
    bool isReadOnly_ = true;
    bool isQuiet_ = false;  ///< True while changes are not the user's edits.
    bool isEdited_ = false; ///< True from an edit until `edited` is emitted.
    QString unloaded_;
    qsizetype loadedSize_ = 0;
    QTimer loading_;
    std::vector<Mark> marks_;
    QString outcome_;
    Notice notice_;
    std::optional<QString> compiledText_;
    mutable std::optional<std::vector<int>> compiledLines_; ///< For each block; computed on first use.
};

} // namespace irscope
