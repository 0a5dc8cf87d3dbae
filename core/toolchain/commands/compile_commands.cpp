#include "toolchain/commands/compile_commands.h"

#include "io/paths.h"
#include "io/shell.h"
#include "toolchain/commands/compiler_flags.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>
#include <filesystem>

namespace irscope {
namespace {

/// Replaces each "@FILE" and "--config FILE" with the words in that file, as clang does.
class Expansion {
public:
    explicit Expansion(const QDir &directory) : directory_(directory) {}

    std::vector<std::string> words;

    /// `config` is the folder of the configuration file that the words are from; empty for none.
    void add(const QStringList &given, const QString &config = {}) {
        for (qsizetype i = 0; i < given.size(); ++i) {
            QString word = given[i];
            if (word == "--config")
                word += '=' + given.value(++i);
            const bool isConfig = word.startsWith("--config=");
            const QString name = isConfig               ? word.section('=', 1)
                                 : word.startsWith('@') ? word.mid(1)
                                                        : QString();
            const QFileInfo file(config.isEmpty() ? directory_ : QDir(config), name);
            if (std::optional<QString> text = name.isEmpty() ? std::nullopt : read(file); !text)
                words.push_back(word.toStdString());
            else if (isConfig || !config.isEmpty())
                add(splitConfig(*text, file.absolutePath()), file.absolutePath());
            else
                add(shellSplit(*text));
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
        return QStringDecoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8))(bytes);
    }

    static QStringList splitConfig(QString text, const QString &folder) {
        static const QRegularExpression ignored(R"(^\s*#.*|\\\r?\n)", QRegularExpression::MultilineOption);
        return shellSplit(text.remove(ignored)).replaceInStrings("<CFGDIR>", folder);
    }

    QDir directory_;
    int filesLeft_ = 100;
    qint64 bytesLeft_ = qint64{4} << 20;
};

DatabaseFlags sortFlags(const QStringList &command, const QDir &directory) {
    Expansion expansion(directory);
    expansion.add(command.mid(1));
    DatabaseFlags flags;
    for (const CompilerFlag &flag : classifyFlags(expansion.words)) {
        using enum CompilerFlag::Kind;
        if (flag.kind == Code || flag.kind == Unknown)
            std::ranges::copy(flag.words, std::back_inserter(flag.kind == Code ? flags.kept : flags.dropped));
        if (flag.kind != Folder && flag.kind != File)
            continue;
        const QString path = QDir::cleanPath(directory.absoluteFilePath(QString::fromStdString(flag.path)));
        // Qt takes ":/../@a" for an absolute path, and cleans it to the name of a response file.
        if (!path.startsWith('/')) {
            std::ranges::copy(flag.words, std::back_inserter(flags.dropped));
            continue;
        }
        // The compiler looks for a forced include along the include paths if it is not in the directory.
        const bool isSearched =
            (flag.option == "-include" || flag.option == "-imacros") && !QFile::exists(pathForQt(path));
        flags.kept.insert(flags.kept.end(), {flag.option, isSearched ? flag.path : path.toStdString()});
    }
    return flags;
}

} // namespace

QString findCompileCommands(const QString &source) {
    for (QString folder = absolutePath(source); folder != "/";) {
        folder = QFileInfo(folder).path();
        for (const char *name : {"compile_commands.json", "build/compile_commands.json"})
            if (const QString path = QDir(folder).filePath(name); QFileInfo::exists(pathForQt(path)))
                return path;
    }
    return {};
}

Result<DatabaseFlags> flagsFromDatabase(const QString &database, const QString &source) {
    QFile file(pathForQt(database));
    if (!file.open(QIODevice::ReadOnly))
        return Failure{(database + ": cannot read it: " + file.errorString()).toStdString()};
    // Build systems write the bytes of file names as they are.
    QByteArray text = file.readAll();
    if (!text.isValidUtf8())
        text = escapeNonUtf8(text).toUtf8();
    QJsonParseError error{};
    const QJsonDocument entries = QJsonDocument::fromJson(text, &error);
    if (!entries.isArray())
        return Failure{(database + ": not a compilation database: " +
                        (entries.isNull() ? error.errorString() + " at byte " + QString::number(error.offset)
                                          : "expected a list of commands"))
                           .toStdString()};
    const QFileInfo wanted(source);
    for (const QJsonValueConstRef value : entries.array()) {
        const QJsonObject entry = value.toObject();
        const QDir directory(
            QFileInfo(absolutePath(database)).dir().absoluteFilePath(entry["directory"].toString()));
        const QFileInfo listed(directory, entry["file"].toString());
        if (std::error_code missing;
            listed.fileName() != wanted.fileName() ||
            !std::filesystem::equivalent(nativePath(listed.filePath()), nativePath(source), missing))
            continue;
        return sortFlags(entry.contains("arguments") ? entry["arguments"].toVariant().toStringList()
                                                     : shellSplit(entry["command"].toString()),
                         directory);
    }
    return DatabaseFlags();
}

} // namespace irscope
