#include "support/spirv_fixture.h"

#include <QFile>
#include <QRegularExpression>

namespace irscope::test {

QByteArray exported(const QStringList &arguments, const QString &extension) {
    const QString path = scratch("exported." + extension);
    QFile::remove(path);
    const Outcome outcome = cli(QStringList{"export", "-o", path} + arguments);
    if (outcome.status != 0)
        qWarning("%s", outcome.err.constData());
    return outcome.status == 0 ? readFile(path) : QByteArray();
}

QString caseFile(const QString &name) {
    for (const char *folder : {"inputs/", "shaders/"})
        if (QString path = source("tests/cases/" + (folder + name)); QFile::exists(path))
            return path;
    return source("tests/cases/gpu/" + name);
}

QByteArray khronos(const QString &tool, const QStringList &arguments, const QByteArray &input) {
    const Outcome outcome = run(tool, arguments, input);
    if (outcome.status != 0)
        qFatal("%s: %s%s", qPrintable(tool), outcome.out.constData(), outcome.err.constData());
    return outcome.out;
}

QByteArray binaryOf(const QString &path) {
    const QString output = scratch("oracle.spv");
    if (path.endsWith(".spvasm")) {
        const QString version = QRegularExpression("; Version: (...)").match(readFile(path)).captured(1);
        khronos("spirv-as", {"--target-env", "spv" + version, path, "-o", output});
    } else {
        khronos("glslangValidator", {"-V", "--target-env", "vulkan1.3", path, "-o", output});
    }
    return readFile(output);
}

QByteArray spirvOpt(const QByteArray &binary, const QStringList &flags) {
    return khronos("spirv-opt", flags + QStringList{"-", "-o", "-"}, binary);
}

} // namespace irscope::test
