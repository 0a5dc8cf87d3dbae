#include "document/format/includes.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// As the preprocessor sees it, with continued lines joined. UTF-16 loses its zeros.
QString joined(const std::string &source) {
    static const QRegularExpression continuation(R"((\\|\?\?/)[ \t\f\x0B]*(\r\n|\n\r|\n|\r))");
    return QString::fromLatin1(source.data(), std::ssize(source)).remove(QChar(0)).remove(continuation);
}

/// The directive's name may follow a comment, whatever is in that, or any kind of space.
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
