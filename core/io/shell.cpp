#include "io/shell.h"

#include "base/file_names.h"

#include <QRegularExpression>

#include <algorithm>

namespace irscope {

std::string shellJoin(const std::vector<std::string> &words) {
    static const QRegularExpression harmless(QRegularExpression::anchoredPattern("[A-Za-z0-9_./=+,:@-]+"));
    QStringList quoted;
    for (const std::string &word : words) {
        QString text = QString::fromStdString(word);
        quoted << (harmless.match(text).hasMatch() ? text : '\'' + text.replace('\'', "'\\''") + '\'');
    }
    // A byte of a file name that is not UTF-8 cannot be copied as text, so the shell is asked to make it.
    static const QRegularExpression escapedByte(R"([\x{10FE80}-\x{10FEFF}])");
    QString line = quoted.join(' ');
    for (QRegularExpressionMatch match; line.contains(escapedByte, &match);) {
        const auto byte = static_cast<unsigned char>(unescapeNonUtf8(match.captured().toStdString()).front());
        line.replace(match.captured(), R"sh('"$(printf '\)sh" + QString::number(byte, 8) + R"sh(')"')sh");
    }
    return line.toStdString();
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

std::string bindFile(const std::string &command) {
    // A variable, since $1 means something else inside a function or after `set`.
    const std::string file = "${irscope_file}";
    const std::string_view text =
        std::string_view(command).substr(0, command.find_last_not_of(" \t\r\n") + 1);
    std::string script = "irscope_file=$1; ";
    std::string open = " "; // The quotes and brackets that are not yet closed.
    bool usesFile = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        const char c = rest.front();
        const char inside = open.back();
        const bool isQuoted = inside == '\'' || inside == '"';
        if (rest.starts_with("{}") || rest.starts_with("\\{}")) {
            usesFile |= c == '{';
            script += c == '\\'        ? "{}"
                      : inside == '"'  ? file
                      : inside == '\'' ? "'\"" + file + "\"'"
                                       : '"' + file + '"';
            at += c == '\\' ? 2 : 1;
            continue;
        }
        if (!isQuoted && c == '#' && (at == 0 || QByteArrayView(" \t\n;&|(").contains(text[at - 1]))) {
            at += std::min(rest.find('\n'), rest.size()) - 1; // A comment may hold a lone quote.
            continue;
        }
        script += c;
        if (c == (inside == '(' ? ')' : inside) && open.size() > 1) {
            open.pop_back();
        } else if (inside == '\'') {
            continue;
        } else if (rest.starts_with("$(") || (c == '\\' && rest.size() > 1)) {
            script += text[++at];
            open += c == '$' ? "(" : "";
        } else if (c == '`' || (!isQuoted && (c == '"' || c == '\'' || c == '('))) {
            open += c;
        } else {
            usesFile |= rest.starts_with("$1") || rest.starts_with("${1") || rest.starts_with("$@");
        }
    }
    return usesFile ? script : script + " \"" + file + '"';
}

} // namespace irscope
