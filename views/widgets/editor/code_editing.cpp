#include "views/widgets/editor/code_editing.h"

#include "views/widgets/editor/code_document.h"

#include <algorithm>

namespace irscope {
namespace {

constexpr QStringView openers = u"([{";
constexpr QStringView closers = u")]}";
constexpr int maxSearchedLines = 2000;

class UndoStep {
public:
    explicit UndoStep(QTextCursor &cursor) : cursor_(cursor) { cursor_.beginEditBlock(); }
    UndoStep(const UndoStep &) = delete;
    ~UndoStep() { cursor_.endEditBlock(); }

private:
    QTextCursor &cursor_;
};

QString indentOf(const QTextBlock &block) {
    const QString text = block.text();
    return text.left(std::ranges::find_if(text, [](QChar c) { return c != ' ' && c != '\t'; }) -
                     text.begin());
}

bool isBlank(const QTextBlock &block) {
    return indentOf(block).size() == block.text().size();
}

/// Returns one level of indent: that of the text's first indented line of code.
QString levelOf(const CodeDocument &code) {
    constexpr int maxLevel = 8;
    QTextBlock block = code.begin();
    for (int count = 0; count < maxSearchedLines && block.isValid(); ++count, block = block.next()) {
        const QString indent = indentOf(block);
        const bool followsOpener = block.previous().text().trimmed().endsWith('{');
        if (followsOpener && !isBlank(block) && !indent.isEmpty() && indent.size() <= maxLevel)
            return indent[0] == '\t' ? "\t" : indent;
    }
    return code.language() == SourceLanguage::Llvm || code.language() == SourceLanguage::Mlir ? "  " : "    ";
}

/// Returns the tokens of a line that start before `end`, without comments.
QStringList wordsOf(const CodeDocument &code, const QTextBlock &block, qsizetype end) {
    const QString text = block.text();
    QStringList words;
    for (const Token &token : code.tokensOf(block))
        if (token.kind != Token::Kind::Comment && token.begin < end)
            words << text.mid(token.begin, token.length);
    return words;
}

/// Returns true for the head of a statement whose body has no braces, such as "if (a)".
bool awaitsBody(const QStringList &words) {
    static const QStringList heads = {"for", "if", "while", "else"};
    return !words.isEmpty() && heads.contains(words.front()) &&
           (words.back() == ")" || words.back() == "else") && words.count("(") == words.count(")");
}

bool awaitsBody(const CodeDocument &code, const QTextBlock &block) {
    return block.isValid() && awaitsBody(wordsOf(code, block, block.length()));
}

/// Returns the first bracket of a pair that has no partner, going from `position` in a direction.
std::optional<int> unmatchedBracket(const CodeDocument &code, int position, qsizetype pair, int direction) {
    const QChar wanted = (direction > 0 ? closers : openers)[pair];
    const QChar nested = (direction > 0 ? openers : closers)[pair];
    int depth = 0;
    QTextBlock block = code.findBlock(position);
    for (int count = 0; count < maxSearchedLines && block.isValid(); ++count) {
        const QString text = block.text();
        std::vector<Token> tokens = code.tokensOf(block);
        if (direction < 0)
            std::ranges::reverse(tokens);
        for (const Token &token : tokens) {
            const int at = block.position() + static_cast<int>(token.begin);
            if (token.kind != Token::Kind::Plain || (at - position) * direction <= 0)
                continue;
            depth += (text[token.begin] == nested) - (text[token.begin] == wanted);
            if (depth < 0)
                return at;
        }
        block = direction > 0 ? block.next() : block.previous();
    }
    return std::nullopt;
}

/// Replaces `length` characters of a line, from `column`.
void replaceIn(const QTextBlock &block, qsizetype column, qsizetype length, const QString &text) {
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + static_cast<int>(column));
    cursor.setPosition(cursor.position() + static_cast<int>(length), QTextCursor::KeepAnchor);
    cursor.insertText(text);
}

/// A selection that ends at the start of a line does not include that line.
std::vector<QTextBlock> selectedLines(const QTextCursor &cursor) {
    std::vector<QTextBlock> lines = {cursor.document()->findBlock(cursor.selectionStart())};
    while (lines.back().next().isValid() && lines.back().next().position() < cursor.selectionEnd())
        lines.push_back(lines.back().next());
    return lines;
}

} // namespace

std::optional<int> matchingBracket(const CodeDocument &code, int position) {
    const QChar bracket = code.characterAt(position);
    const qsizetype pair = std::max(openers.indexOf(bracket), closers.indexOf(bracket));
    const QTextBlock block = code.findBlock(position);
    if (pair < 0 || std::ranges::none_of(
                        code.tokensOf(block),
                        [&](const Token &token) {
                            return token.kind == Token::Kind::Plain &&
                                   block.position() + static_cast<int>(token.begin) == position;
                        }))
        return std::nullopt;
    return unmatchedBracket(code, position, pair, openers.contains(bracket) ? 1 : -1);
}

void breakLine(const CodeDocument &code, QTextCursor &cursor) {
    const QString level = levelOf(code);
    const UndoStep step(cursor);
    cursor.removeSelectedText();
    QTextBlock block = cursor.block();
    const int column = cursor.positionInBlock();
    const QStringList words = wordsOf(code, block, column);
    const QString last = words.isEmpty() ? QString() : words.back();
    const qsizetype pair = last.size() == 1 ? openers.indexOf(last[0]) : -1;
    const QString rest = block.text().mid(column).trimmed();
    QString indent = indentOf(block).left(column);
    if (last == ";")
        for (; awaitsBody(code, block.previous()); block = block.previous())
            indent = indentOf(block.previous());
    const bool goesDeeper = pair >= 0 || last == ":" || awaitsBody(words);

    // White space is left neither at the end of the old line nor before the text of the new one.
    const auto isSpaceAt = [&](int at) {
        return code.characterAt(at) == ' ' || code.characterAt(at) == '\t';
    };
    int begin = cursor.position();
    int end = begin;
    while (isSpaceAt(begin - 1))
        --begin;
    while (column > 0 && isSpaceAt(end))
        ++end;
    if (words.isEmpty() && !rest.isEmpty() && column > 0)
        indent = indentOf(cursor.block());
    cursor.setPosition(begin);
    cursor.setPosition(end, QTextCursor::KeepAnchor);
    cursor.insertText('\n' + indent + (goesDeeper ? level : QString()));
    if (pair >= 0 && rest.startsWith(closers[pair])) {
        const int inside = cursor.position();
        cursor.insertText('\n' + indent);
        cursor.setPosition(inside);
    }
}

void insertBrace(const CodeDocument &code, QTextCursor &cursor, QChar brace) {
    const QTextBlock block = cursor.block();
    QTextBlock head;
    if (!cursor.hasSelection() && cursor.positionInBlock() == indentOf(block).size()) {
        if (brace == '{' && awaitsBody(code, block.previous()))
            head = block.previous();
        else if (brace == '}')
            head = code.findBlock(
                unmatchedBracket(code, cursor.position(), openers.indexOf('{'), -1).value_or(-1));
    }
    if (!head.isValid())
        return cursor.insertText(brace);
    cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
    cursor.insertText(indentOf(head) + brace);
}

void indent(const CodeDocument &code, QTextCursor &cursor) {
    const QString level = levelOf(code);
    if (!cursor.hasSelection())
        return cursor.insertText(level.mid(cursor.positionInBlock() % level.size()));
    const UndoStep step(cursor);
    for (const QTextBlock &line : selectedLines(cursor))
        if (!isBlank(line))
            replaceIn(line, 0, 0, level);
}

void unindent(const CodeDocument &code, QTextCursor &cursor) {
    const qsizetype level = levelOf(code).size();
    const UndoStep step(cursor);
    for (const QTextBlock &line : selectedLines(cursor))
        replaceIn(line, 0, line.text().startsWith('\t') ? 1 : std::min(level, indentOf(line).size()), {});
}

bool deleteIndent(const CodeDocument &code, QTextCursor &cursor) {
    const int column = cursor.positionInBlock();
    if (cursor.hasSelection() || column == 0 || cursor.block().text().left(column).count(' ') != column)
        return false;
    const qsizetype count = (column - 1) % levelOf(code).size() + 1;
    replaceIn(cursor.block(), column - count, count, {});
    return true;
}

void toggleComment(const CodeDocument &code, QTextCursor &cursor) {
    const QString sign = QString::fromLatin1(QByteArrayView(lineCommentOf(code.language())));
    std::vector<QTextBlock> lines = selectedLines(cursor);
    std::erase_if(lines, isBlank);
    const bool removes = std::ranges::all_of(
        lines, [&](const QTextBlock &line) { return line.text().trimmed().startsWith(sign); });
    qsizetype column = code.characterCount();
    for (const QTextBlock &line : lines)
        column = std::min(column, indentOf(line).size());
    const UndoStep step(cursor);
    for (const QTextBlock &line : lines)
        if (const qsizetype at = line.text().indexOf(sign); removes)
            replaceIn(line, at, sign.size() + (line.text().mid(at + sign.size(), 1) == " "), {});
        else
            replaceIn(line, column, 0, sign + ' ');
}

void moveHome(QTextCursor &cursor, QTextCursor::MoveMode mode) {
    const int indent = static_cast<int>(indentOf(cursor.block()).size());
    cursor.setPosition(cursor.block().position() + (cursor.positionInBlock() == indent ? 0 : indent), mode);
}

} // namespace irscope
