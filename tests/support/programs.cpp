#include "support/programs.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QProcess>
#include <QTemporaryDir>

namespace irscope::test {

Outcome run(const QString &program, const QStringList &arguments, const QByteArray &input) {
    QProcess process;
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    if (!process.waitForFinished(600'000))
        return {.err = (program + ": " + process.errorString()).toUtf8()};
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput(), process.readAllStandardError()};
}

QString llvmTool(const QString &name) {
    return LLVM_TOOLS_DIR "/" + name;
}

QString built(const QString &path) {
    return BINARY_DIR "/" + path;
}

QString source(const QString &path) {
    return SOURCE_DIR "/" + path;
}

QString scratch(const QString &name) {
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

QString writeScratch(const QString &name, const QByteArray &content) {
    QFile file(scratch(name));
    if (!QFileInfo(file).dir().mkpath(".") || !file.open(QIODevice::WriteOnly) ||
        file.write(content) != content.size())
        qFatal("cannot write %s", qPrintable(file.fileName()));
    return file.fileName();
}

QByteArray readFile(const QString &path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("cannot read %s", qPrintable(path));
    return file.readAll();
}

} // namespace irscope::test
