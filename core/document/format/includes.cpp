#include "document/format/includes.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// Returns the source with continued lines joined, as the preprocessor does. Drops the zero bytes of UTF-16.
QString joined(const std::string &source) {
    static const QRegularExpression continuation(R"((\\|\?\?/)[ \t\f\x0B]*(\r\n|\n\r|\n|\r))");
    return QString::fromLatin1(source.data(), std::ssize(source)).remove(QChar(0)).remove(continuation);
}

/// Returns the pattern of a directive. Its name may follow any comment or any kind of white space.
const QRegularExpression &directive() {
    static const QRegularExpression expression(
        R"((#|%:|\?\?=|\*/)([^\n\r!-~]|\\[uU][0-9a-fA-F{}]+)*+(include|include_next|import|embed|__include_macros)\b)"
        R"((?![ \t]*<[\w+-]+(/[\w+-]+)*(\.\w+)?>)[^\n\r]*)"
        R"(|\b__has_(include|include_next|embed)\s*\((?![ \t]*<[\w+-]+(/[\w+-]+)*(\.\w+)?>)[^\n\r)]*\)?)");
    return expression;
}

} // namespace

std::vector<std::string> ownIncludes(const std::string &source) {
    std::vector<std::string> found;
    for (const QRegularExpressionMatch &match : directive().globalMatch(joined(source)))
        found.push_back(match.captured().toLatin1().toStdString());
    return found;
}

} // namespace irscope
