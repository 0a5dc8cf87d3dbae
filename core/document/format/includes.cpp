#include "document/format/includes.h"

#include <QRegularExpression>

namespace irscope {

std::vector<std::string> ownIncludes(const std::string &source) {
    // Join continued lines, as the preprocessor does, and drop the zero bytes of UTF-16.
    static const QRegularExpression continuation(R"((\\|\?\?/)[ \t\f\x0B]*(\r\n|\n\r|\n|\r))");
    const QString joined =
        QString::fromLatin1(source.data(), std::ssize(source)).remove(QChar(0)).remove(continuation);
    // The name of a directive may follow any comment or any kind of white space.
    static const QRegularExpression directive(
        R"((#|%:|\?\?=|\*/)([^\n\r!-~]|\\[uU][0-9a-fA-F{}]+)*+(include|include_next|import|embed|__include_macros)\b)"
        R"((?![ \t]*<[\w+-]+(/[\w+-]+)*(\.\w+)?>)[^\n\r]*)"
        R"(|\b__has_(include|include_next|embed)\s*\((?![ \t]*<[\w+-]+(/[\w+-]+)*(\.\w+)?>)[^\n\r)]*\)?)");
    std::vector<std::string> found;
    for (const QRegularExpressionMatch &match : directive.globalMatch(joined))
        found.push_back(match.captured().toLatin1().toStdString());
    return found;
}

} // namespace irscope
