#include "document/compile_commands.h"

#include "document/shell.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace irscope {
namespace {

std::vector<std::string> keepMeaning(const QStringList &words, const QDir &directory) {
    static const QRegularExpression path(
        "^(-I|-isystem|-iquote|-idirafter|-include|-imacros|-isysroot|--sysroot=?)(.*)$");
    static const QRegularExpression takesValue("^(-D|-U|-target)$");
    static const QRegularExpression dropsValue("^(-X.*|-mllvm|-o|-M[FTQJ]|-x|-include-pch|--param)$");
    static const QRegularExpression kept(
        "^(-[DU].+|--?std=.*|-stdlib=.*|-cl-.*|--target=.*|-nostdinc.*|-pthread|-ansi|-g|-gline-tables-only|"
        "-m(arch|cpu|tune|abi|fpu|float-abi|cmodel)=.*|-m(32|64|thumb)|-m(no-)?(s?sse|avx|bmi|fma|f16c|"
        "popcnt|aes|red-zone).*|"
        "-f(no-)?(exceptions|rtti|pic|pie|PIC|PIE|wrapv|trapv|builtin.*|freestanding|strict-[a-z-]*|[a-z-]*-"
        "math[a-z-]*|"
        "math-errno|fp-contract=.*|visibility.*|(un)?signed-char|short-enums|short-wchar|common|openmp|ms-"
        "extensions|"
        "omit-frame-pointer|stack-protector.*|char8_t|blocks|threadsafe-statics|delete-null-pointer-checks))"
        "$");
    std::vector<std::string> flags;
    for (qsizetype i = 1; i < words.size(); ++i) {
        const QString &word = words[i];
        if (dropsValue.match(word).hasMatch()) {
            ++i;
        } else if (const QRegularExpressionMatch match = path.match(word); match.hasMatch()) {
            const QString value = match.captured(2).isEmpty() ? words.value(++i) : match.captured(2);
            flags.push_back(match.captured(1).remove('=').toStdString());
            flags.push_back(QDir::cleanPath(directory.absoluteFilePath(value)).toStdString());
        } else if (takesValue.match(word).hasMatch()) {
            flags.push_back(word.toStdString());
            flags.push_back(words.value(++i).toStdString());
        } else if (kept.match(word).hasMatch()) {
            flags.push_back(word.toStdString());
        }
    }
    return flags;
}

} // namespace

QString findCompileCommands(const QString &source) {
    QDir folder = QFileInfo(source).absoluteDir();
    do {
        for (const char *name : {"compile_commands.json", "build/compile_commands.json"})
            if (folder.exists(name))
                return folder.filePath(name);
    } while (folder.cdUp());
    return {};
}

Result<std::vector<std::string>> flagsFromDatabase(const QString &database, const QString &source) {
    QFile file(database);
    if (!file.open(QIODevice::ReadOnly))
        return Failure{(database + ": cannot read it: " + file.errorString()).toStdString()};
    QJsonParseError error{};
    const QJsonDocument entries = QJsonDocument::fromJson(file.readAll(), &error);
    if (!entries.isArray())
        return Failure{(database + ": not a compilation database: " +
                        (entries.isNull() ? error.errorString() + " at byte " + QString::number(error.offset)
                                          : "expected a list of commands"))
                           .toStdString()};
    const QFileInfo wanted(source);
    for (const QJsonValueConstRef value : entries.array()) {
        const QJsonObject entry = value.toObject();
        const QDir directory(QFileInfo(database).dir().absoluteFilePath(entry["directory"].toString()));
        const QFileInfo listed(directory, entry["file"].toString());
        if (listed.fileName() != wanted.fileName() || listed != wanted)
            continue;
        return keepMeaning(entry.contains("arguments") ? entry["arguments"].toVariant().toStringList()
                                                       : shellSplit(entry["command"].toString()),
                           directory);
    }
    return std::vector<std::string>();
}

} // namespace irscope
