#include "toolchain/commands/compile_commands.h"

#include "io/paths.h"
#include "io/shell.h"
#include "toolchain/commands/command_files.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <filesystem>

namespace irscope {
namespace {

QStringList databasesIn(const QString &folder) {
    QStringList databases;
    for (const QString prefix : {"", "build/"})
        if (const QString path = QDir(folder).filePath(prefix + databaseFileName);
            QFileInfo(pathForQt(path)).isFile())
            databases << path;
    return databases;
}

std::string textOf(const QJsonValue &value) {
    return value.toString().toStdString();
}

CompileEntry entryOf(const QJsonObject &object, const std::string &folder) {
    CompileEntry entry{.directory = pathIn(folder, textOf(object["directory"]) + "/.")};
    entry.file = pathIn(entry.directory, textOf(object["file"]));
    if (const std::string output = textOf(object["output"]); !output.empty())
        entry.output = pathIn(entry.directory, output);
    for (const QJsonValueConstRef word : object["arguments"].toArray())
        entry.arguments.push_back(textOf(word));
    if (entry.arguments.empty())
        entry.line = object["command"].toString().trimmed().toStdString();
    const QJsonObject environment = object["environment"].toObject();
    for (auto variable = environment.begin(); variable != environment.end(); ++variable)
        entry.environment.push_back((variable.key() + '=' + variable.value().toString()).toStdString());
    return entry;
}

} // namespace

std::vector<std::string> CompileEntry::words() const {
    std::vector<std::string> all = arguments;
    for (const QString &word : shellSplit(QString::fromStdString(line)))
        all.push_back(word.toStdString());
    return all;
}

std::string CompileEntry::text() const {
    return arguments.empty() ? line : shellJoin(arguments);
}

std::string CompileEntry::variable(const std::string &name) const {
    const std::string start = name + '=';
    const auto found =
        std::ranges::find_if(environment, [&](auto &given) { return given.starts_with(start); });
    return found == environment.end() ? "" : found->substr(start.size());
}

QStringList findCompileCommands(const QString &source) {
    QStringList databases;
    for (QString folder = absolutePath(source); folder != "/" && folder.startsWith('/');) {
        folder = QFileInfo(folder).path();
        databases << databasesIn(folder);
    }
    databases.removeDuplicates();
    return databases;
}

QString databaseAt(const QString &path) {
    const QFileInfo info(pathForQt(path));
    if (info.isDir())
        return databasesIn(path).value(0);
    constexpr qint64 start = 256;
    QFile file(info.filePath());
    const bool isDatabase = QFileInfo(path).fileName() == databaseFileName ||
                            (path.endsWith(".json", Qt::CaseInsensitive) && info.isFile() &&
                             file.open(QIODevice::ReadOnly) && file.read(start).trimmed().startsWith('['));
    return isDatabase ? path : QString();
}

Result<std::vector<CompileEntry>> readDatabase(const QString &database) {
    QFile file(pathForQt(database));
    if (!file.open(QIODevice::ReadOnly))
        return Failure{(database + ": cannot read it: " + file.errorString()).toStdString()};
    // Build systems write the bytes of file names as they are.
    QByteArray text = file.readAll();
    if (!text.isValidUtf8())
        text = escapeNonUtf8(text).toUtf8();
    QJsonParseError error{};
    const QJsonDocument json = QJsonDocument::fromJson(text, &error);
    const auto refusal = [&](const QString &why) {
        return Failure{(database + ": not a compilation database: " + why).toStdString()};
    };
    if (!json.isArray())
        return refusal(json.isNull() ? error.errorString() + " at byte " + QString::number(error.offset)
                                     : "expected a list of commands");
    std::error_code missing;
    const std::string folder =
        escapeNonUtf8(std::filesystem::canonical(nativePath(database), missing).parent_path().native())
            .toStdString();
    std::vector<CompileEntry> entries;
    for (const QJsonValueConstRef value : json.array()) {
        QJsonObject object = value.toObject();
        if (textOf(object.value("directory")).empty())
            object["directory"] = ".";
        const CompileEntry &entry = entries.emplace_back(entryOf(object, folder));
        if (const bool hasFile = !textOf(object.value("file")).empty();
            !hasFile || (entry.arguments.empty() && entry.line.empty()))
            return refusal("entry " + QString::number(entries.size()) +
                           (hasFile ? R"( has neither "arguments" nor "command")" : R"( has no "file")"));
    }
    return entries;
}

std::string databaseText(const std::vector<CompileEntry> &entries) {
    QJsonArray list;
    for (const CompileEntry &entry : entries) {
        QJsonArray arguments;
        for (const std::string &word : entry.words())
            arguments.append(QString::fromStdString(word));
        QJsonObject environment;
        for (const std::string &given : entry.environment) {
            const QString variable = QString::fromStdString(given);
            environment[variable.section('=', 0, 0)] = variable.section('=', 1);
        }
        QJsonObject object{{"directory", QString::fromStdString(entry.directory)},
                           {"file", QString::fromStdString(entry.file)},
                           {"arguments", arguments}};
        if (!entry.output.empty())
            object["output"] = QString::fromStdString(entry.output);
        // clang's own tools refuse a database that has a key which they do not know.
        if (!environment.isEmpty())
            object["environment"] = environment;
        list.append(object);
    }
    return QJsonDocument(list).toJson().toStdString();
}

} // namespace irscope
