/// The editor's operations that depend on the code: brackets, indenting and comments. Each is one undo step.
#pragma once

#include <QTextCursor>

#include <optional>

namespace irscope {

class CodeDocument;

/// Returns the position of the partner of the bracket at `position`. Comments and strings have no brackets.
[[nodiscard]] std::optional<int> matchingBracket(const CodeDocument &code, int position);

/// Starts a new line, with the indent that the code before it asks for.
void breakLine(const CodeDocument &code, QTextCursor &cursor);
/// Inserts a brace. If it starts its line, it gets the indent of the line that opens the block.
void insertBrace(const CodeDocument &code, QTextCursor &cursor, QChar brace);
/// Indents the selected lines, or without a selection inserts white space up to the next level.
void indent(const CodeDocument &code, QTextCursor &cursor);
void unindent(const CodeDocument &code, QTextCursor &cursor);
/// Deletes the spaces back to the previous level. Returns false if the cursor is not in an indent of spaces.
bool deleteIndent(const CodeDocument &code, QTextCursor &cursor);
/// Makes the selected lines comments or, if they all are, code again.
void toggleComment(const CodeDocument &code, QTextCursor &cursor);
/// Moves to the end of the line's indent, or from there to the start of the line.
void moveHome(QTextCursor &cursor, QTextCursor::MoveMode mode);

} // namespace irscope
