#include "toolchain/commands/response_files.h"

#include "io/paths.h"
#include "toolchain/compiler_command.h"

#include <QDir>
#include <QRegularExpression>
#include <QStringDecoder>

namespace irscope {
namespace {

using Words = std::vector<std::string>;

/// Splits text as clang and lld do. Unlike in a shell, a backslash escapes any character, also in quotes.
Words splitResponseFile(const QString &text) {
    const std::string bytes = text.toStdString();
    Words words(1);
    char quote = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const char c = bytes[at];
        if (c == '\\' && at + 1 < bytes.size())
            words.back() += bytes[++at];
        else if (quote != 0 ? c == quote : c == '"' || c == '\'')
            quote = quote != 0 ? '\0' : c;
        else if (quote == 0 && std::string_view(" \t\r\n").find(c) != std::string_view::npos)
            words.emplace_back();
        else
            words.back() += c;
    }
    std::erase(words, "");
    return words;
}

Words splitConfig(QString text, const QString &folder) {
    static const QRegularExpression ignored(R"(^\s*#.*|\\\r?\n)", QRegularExpression::MultilineOption);
    Words words = splitResponseFile(text.remove(ignored));
    for (std::string &word : words)
        word = QString::fromStdString(word).replace("<CFGDIR>", folder).toStdString();
    return words;
}

class Expansion {
public:
    explicit Expansion(const std::string &directory) : directory_(QString::fromStdString(directory)) {}

    Words words;
    Words configured; ///< From configuration files, which come before all other arguments.

    /// `config` is the folder of the configuration file that the words are from; empty for none.
    void addForClang(std::span<const std::string> given, const QString &config = {}) {
        for (std::size_t i = 0; i < given.size(); ++i) {
            QString word = QString::fromStdString(given[i]);
            if (word == "--config" && i + 1 < given.size())
                word += '=' + QString::fromStdString(given[++i]);
            // clang looks for a configuration file without a slash in folders of its own.
            const bool isConfig = word.startsWith("--config=") && word.contains('/');
            const QString name = isConfig               ? word.section('=', 1)
                                 : word.startsWith('@') ? word.mid(1)
                                                        : QString();
            const QFileInfo file(config.isEmpty() ? directory_ : QDir(config), name);
            if (const std::optional<QString> text = name.isEmpty() ? std::nullopt : read(file); !text)
                (config.isEmpty() ? words : configured).push_back(word.toStdString());
            else if (isConfig || !config.isEmpty())
                addForClang(splitConfig(*text, file.absolutePath()), file.absolutePath());
            else
                addForClang(splitResponseFile(*text));
        }
    }

    /// rustc's files have one argument on each line, and do not nest.
    void addForRustc(std::span<const std::string> given) {
        for (const std::string &word : given) {
            std::optional<QString> text;
            if (word.starts_with('@'))
                text = read(QFileInfo(directory_, QString::fromStdString(word.substr(1))));
            if (!text)
                words.push_back(word);
            for (const QString &line : text.value_or("").remove('\r').split('\n', Qt::SkipEmptyParts))
                words.push_back(line.toStdString());
        }
    }

private:
    /// Reads a file, within limits on count and size that stop a file from including itself forever.
    std::optional<QString> read(const QFileInfo &info) {
        QFile file(pathForQt(info.filePath()));
        if (!QFileInfo(file).isFile() || filesLeft_ == 0 || file.size() > bytesLeft_ ||
            !file.open(QIODevice::ReadOnly))
            return std::nullopt;
        --filesLeft_;
        const QByteArray bytes = file.read(bytesLeft_);
        bytesLeft_ -= bytes.size();
        const std::optional<QStringDecoder::Encoding> marked = QStringDecoder::encodingForData(bytes);
        return marked ? QString(QStringDecoder(*marked)(bytes)) : escapeNonUtf8(bytes);
    }

    QDir directory_;
    int filesLeft_ = 100;
    qint64 bytesLeft_ = qint64{4} << 20;
};

} // namespace

Words expandResponseFiles(const Words &command, const std::string &directory) {
    if (command.empty())
        return command;
    Expansion expansion(directory);
    if (compilerKindOf(command.front()) == CompilerKind::Rustc)
        expansion.addForRustc(std::span(command).subspan(1));
    else
        expansion.addForClang(std::span(command).subspan(1));
    Words expanded = {command.front()};
    if (!expansion.configured.empty()) {
        // clang never calls a flag from a configuration file unused. "$" marks one that is only for linking.
        expanded.emplace_back("--start-no-unused-arguments");
        for (const std::string &word : expansion.configured)
            expanded.push_back(word.substr(word.starts_with("$-") ? 1 : 0));
        expanded.emplace_back("--end-no-unused-arguments");
    }
    expanded.insert(expanded.end(), expansion.words.begin(), expansion.words.end());
    return expanded;
}

} // namespace irscope
