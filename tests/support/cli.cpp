#include "support/cli.h"

#include <QFile>
#include <QJsonDocument>

namespace irscope::test {

Outcome cli(const QStringList &arguments, const QByteArray &input) {
    return run(built("bin/irscope-cli"), arguments, input);
}

QJsonObject cliJson(const QStringList &arguments) {
    QStringList withJson = arguments;
    withJson.insert(arguments.contains("--") ? arguments.indexOf("--") : arguments.size(), "--json");
    const Outcome outcome = cli(withJson);
    const QJsonDocument document = QJsonDocument::fromJson(outcome.out);
    if (!document.isObject())
        qFatal("irscope-cli %s printed no JSON: %s", qPrintable(arguments.join(' ')),
               outcome.err.constData());
    return document.object();
}

QStringList strings(const QJsonValue &array, const QString &key) {
    QStringList list;
    for (const QJsonValueConstRef element : array.toArray())
        list << (key.isEmpty() ? QJsonValue(element) : element.toObject()[key]).toVariant().toString();
    return list;
}

QString unoptimised(const QString &name, const QStringList &flags) {
    QString path = scratch(name + flags.join("") + ".ll");
    if (QFile::exists(path))
        return path;
    const Outcome outcome =
        run(llvmTool("clang"),
            QStringList{"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names",
                        source("tests/cases/sources/" + name), "-o", path} +
                flags);
    if (outcome.status != 0)
        qFatal("%s", outcome.err.constData());
    return path;
}

} // namespace irscope::test
