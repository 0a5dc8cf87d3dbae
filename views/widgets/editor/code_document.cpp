#include "views/widgets/editor/code_document.h"

#include "document/text_format.h"

#include <QFontMetricsF>
#include <QPlainTextDocumentLayout>
#include <QScopedValueRollback>
#include <QSyntaxHighlighter>

#include <algorithm>

namespace irscope {
namespace {

constexpr qsizetype pieceSize = 1 << 17; // Characters.
constexpr int spacesPerTab = 4;

QString withShortLines(QString text) {
    cutLongLines(text);
    return text;
}

std::vector<Token> tokenize(const QString &line, SourceLanguage language, int &state) {
    // With one byte for each character, the offsets of tokens are also positions in the line.
    std::string bytes(line.size(), '_');
    for (qsizetype at = 0; at < line.size(); ++at)
        if (line[at].unicode() < 0x80)
            bytes[at] = line[at].toLatin1();
    state = std::max(state, 0);
    return tokenizeSource(bytes, language, state);
}

/// Returns the token that a diagnostic points at, or the line without its indent if it has no column.
QTextCursor rangeOf(const Diagnostic &diagnostic, const CodeDocument &code) {
    if (diagnostic.line == 0)
        return {};
    QTextBlock block = code.findBlockByNumber(std::clamp(diagnostic.line, 1, code.blockCount()) - 1);
    const bool isAtEnd = block.text().trimmed().isEmpty();
    while (block.text().trimmed().isEmpty() && block.previous().isValid())
        block = block.previous();
    const QString text = block.text();
    const qsizetype column = isAtEnd ? text.size()
                             : diagnostic.countsBytes
                                 ? QString::fromUtf8(text.toUtf8().left(diagnostic.column - 1)).size()
                                 : diagnostic.column - 1;
    qsizetype begin = 0;
    qsizetype end = text.size();
    if (const std::vector<Token> tokens = code.tokensOf(block); !tokens.empty()) {
        const auto token = std::find_if(tokens.begin(), tokens.end() - 1,
                                        [&](const Token &at) { return at.begin + at.length > column; });
        begin = diagnostic.column > 0 ? token->begin : tokens.front().begin;
        end = diagnostic.column > 0 ? token->begin + token->length : end;
    }
    QTextCursor range(block);
    range.setPosition(block.position() + static_cast<int>(begin));
    range.setPosition(block.position() + static_cast<int>(end), QTextCursor::KeepAnchor);
    return range;
}

} // namespace

/// Follows comments and strings through the whole text, but colours a line only once it has been shown.
/// Colouring all lines of a large file would take seconds.
class Highlighter : public QSyntaxHighlighter {
public:
    Highlighter(CodeDocument &code, const Appearance &appearance)
        : QSyntaxHighlighter(&code), code_(code), appearance_(appearance) {}

    void show(QTextBlock block) {
        if (block.userData())
            return;
        block.setUserData(new QTextBlockUserData);
        rehighlightBlock(block);
    }

protected:
    void highlightBlock(const QString &text) override {
        const SourceLanguage language = code_.language();
        if (!currentBlockUserData() &&
            (language == SourceLanguage::Llvm || language == SourceLanguage::Spirv))
            return setCurrentBlockState(0);
        int state = previousBlockState();
        for (const Token &token : tokenize(text, language, state))
            if (currentBlockUserData())
                setFormat(static_cast<int>(token.begin), static_cast<int>(token.length),
                          appearance_.theme().of(token.kind));
        setCurrentBlockState(state);
    }

private:
    const CodeDocument &code_;
    const Appearance &appearance_;
};

CodeDocument::CodeDocument(const Appearance &appearance, QObject *parent) : QTextDocument(parent) {
    setDocumentLayout(new QPlainTextDocumentLayout(this));
    highlighter_ = new Highlighter(*this, appearance);
    const auto restyle = [this, &appearance] {
        const QScopedValueRollback quiet(isQuiet_, true);
        setDefaultFont(codeFont(appearance.codePixels()));
        QTextOption option = defaultTextOption();
        option.setTabStopDistance(spacesPerTab * QFontMetricsF(defaultFont()).horizontalAdvance(' '));
        setDefaultTextOption(option);
        for (QTextBlock block = begin(); block.isValid(); block = block.next())
            block.setUserData(nullptr); // It is coloured again when it is next shown.
    };
    connect(&appearance, &Appearance::changed, this, restyle);
    restyle();
    highlighter_->rehighlight(); // Otherwise the highlighter ignores changes until the event loop has run.
    connect(&loading_, &QTimer::timeout, this, &CodeDocument::loadPiece);
    connect(this, &QTextDocument::contentsChange, this, [this] { isEdited_ |= !isQuiet_; });
    // This signal comes later, when the layout has been updated and the text may be used again.
    connect(this, &QTextDocument::contentsChanged, this, [this] {
        if (isQuiet_ || !isEdited_)
            return;
        isEdited_ = false;
        compiledLines_.reset();
        emit edited();
    });
}

void CodeDocument::load(const QString &text, SourceLanguage language, bool isReadOnly) {
    {
        const QScopedValueRollback quiet(isQuiet_, true);
        language_ = language;
        isReadOnly_ = isReadOnly;
        loading_.stop();
        const bool isLong = isReadOnly && text.size() > pieceSize;
        unloaded_ = isLong ? text : QString();
        loadedSize_ = 0;
        setUndoRedoEnabled(false);
        setPlainText(isLong ? QString() : isReadOnly ? withShortLines(text) : text);
        setUndoRedoEnabled(!isReadOnly);
        setModified(false);
        compiledText_.reset();
        compiledLines_.reset();
    }
    setDiagnostics({});
    setNotice({});
    emit loaded();
}

void CodeDocument::loadPiece() {
    const QScopedValueRollback quiet(isQuiet_, true);
    qsizetype end = unloaded_.indexOf('\n', loadedSize_ + pieceSize);
    end = end < 0 ? unloaded_.size() : end;
    QTextCursor cursor(this);
    cursor.movePosition(QTextCursor::End);
    cursor.insertText(withShortLines(unloaded_.mid(loadedSize_, end - loadedSize_)));
    const bool isFirst = std::exchange(loadedSize_, end) == 0;
    if (end == unloaded_.size()) {
        unloaded_.clear();
        loading_.stop();
    }
    if (isFirst) // The editors' cursors have moved to the end of the piece.
        emit loaded();
}

void CodeDocument::replaceText(const QString &text) {
    const QString old = this->text();
    qsizetype same = std::ranges::mismatch(old, text).in1 - old.begin();
    qsizetype sameAtEnd =
        std::mismatch(old.rbegin(), old.rend() - same, text.rbegin(), text.rend() - same).first -
        old.rbegin();
    if (old == text)
        return;
    // A character that takes two code units must not be split.
    same -= same > 0 && old[same - 1].isHighSurrogate();
    sameAtEnd -= sameAtEnd > 0 && old[old.size() - sameAtEnd].isLowSurrogate();
    QTextCursor cursor(this);
    cursor.beginEditBlock();
    cursor.setPosition(static_cast<int>(same));
    cursor.setPosition(static_cast<int>(old.size() - sameAtEnd), QTextCursor::KeepAnchor);
    cursor.insertText(text.mid(same, text.size() - same - sameAtEnd));
    cursor.endEditBlock();
}

QString CodeDocument::text() const {
    return toRawText().replace(QChar::ParagraphSeparator, '\n');
}

std::vector<Token> CodeDocument::tokensOf(const QTextBlock &block) const {
    int state = block.previous().userState();
    return tokenize(block.text(), language_, state);
}

void CodeDocument::prepareToShow(QTextBlock first, int lines) {
    if (!unloaded_.isEmpty() && !loading_.isActive())
        loading_.start();
    const QScopedValueRollback quiet(isQuiet_, true);
    for (; lines > 0 && first.isValid(); --lines, first = first.next())
        highlighter_->show(first);
}

void CodeDocument::setDiagnostics(const std::vector<Diagnostic> &diagnostics, const QString &outcome) {
    if (diagnostics.empty() && marks_.empty())
        return;
    marks_.clear();
    for (const Diagnostic &diagnostic : diagnostics)
        marks_.push_back({rangeOf(diagnostic, *this), diagnostic.isError, displayName(diagnostic.message)});
    outcome_ = outcome;
    emit marksChanged();
}

bool CodeDocument::hasErrors() const {
    return std::ranges::any_of(marks_, &Mark::isError);
}

void CodeDocument::setNotice(Notice notice) {
    notice_ = std::move(notice);
    emit noticeChanged();
}

void CodeDocument::setCompiledText(const QString &text) {
    compiledText_ = text;
    compiledLines_.reset();
}

const std::vector<int> &CodeDocument::compiledLines() const {
    if (!compiledLines_)
        compiledLines_ = matchLines(compiledText_.value_or(QString()), text());
    return *compiledLines_;
}

int CodeDocument::compiledLineOf(const QTextBlock &block) const {
    if (!block.isValid() || !compiledText_)
        return block.blockNumber() + 1;
    const std::vector<int> &lines = compiledLines();
    return block.blockNumber() < std::ssize(lines) ? lines[block.blockNumber()] + 1 : 0;
}

QTextBlock CodeDocument::blockOfCompiledLine(int line) const {
    if (line < 1 || !compiledText_)
        return findBlockByNumber(line - 1);
    const std::vector<int> &lines = compiledLines();
    return findBlockByNumber(static_cast<int>(std::ranges::find(lines, line - 1) - lines.begin()));
}

} // namespace irscope
