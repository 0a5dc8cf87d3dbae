#include "document/shell.h"

#include <QRegularExpression>

namespace irscope {

std::string shellJoin(const std::vector<std::string> &words) {
    static const QRegularExpression harmless(QRegularExpression::anchoredPattern("[A-Za-z0-9_./=+,:@-]+"));
    QStringList quoted;
    for (const std::string &word : words) {
        QString text = QString::fromStdString(word);
        quoted << (harmless.match(text).hasMatch() ? text : '\'' + text.replace('\'', "'\\''") + '\'');
    }
    return quoted.join(' ').toStdString();
}

QStringList shellSplit(const QString &text) {
    static const QRegularExpression word(R"re((?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+)re");
    static const QRegularExpression piece(R"re(\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'|(.))re");
    static const QRegularExpression escape(R"re(\\(["\\$`]))re");
    QStringList words;
    for (const QRegularExpressionMatch &whole : word.globalMatch(text)) {
        QString &plain = words.emplace_back();
        for (const QRegularExpressionMatch &part : piece.globalMatch(whole.captured()))
            plain += part.captured(1) + part.captured(2).replace(escape, "\\1") + part.captured(3) +
                     part.captured(4);
    }
    return words;
}

} // namespace irscope
