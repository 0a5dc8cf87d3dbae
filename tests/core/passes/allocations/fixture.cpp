#include "fixture.h"

#include "support/cli.h"

#include <QRegularExpression>

namespace irscope::test {
namespace {

QString newPath(const char *extension) {
    static int count = 0;
    return scratch("made" + QString::number(++count) + extension);
}

Outcome succeeded(Outcome outcome) {
    if (outcome.status != 0)
        qFatal("%s", outcome.err.constData());
    return outcome;
}

} // namespace

Outcome transform(const QString &passes, const QByteArray &module, const QStringList &options) {
    return run(llvmTool("opt"),
               QStringList{"-load-pass-plugin=" + built("lib/libirscope-passes.so"), "-passes=" + passes,
                           "-S", "-pass-remarks=allocations", "-pass-remarks-missed=allocations"} +
                   options,
               module);
}

QByteArray compileSource(const QByteArray &code, const QStringList &flags) {
    const QStringList usual{"-O2",
                            "-Xclang",
                            "-disable-llvm-passes",
                            "-fno-discard-value-names",
                            "-S",
                            "-emit-llvm",
                            "-isystem",
                            source("resources/include"),
                            "-x",
                            "c"};
    return succeeded(run(llvmTool("clang"), usual + flags + QStringList{"-", "-o", "-"}, code)).out;
}

QStringList buffersOf(const QByteArray &module) {
    static const QRegularExpression node(
        R"re(distinct !\{!"([^"]*)", !"(\w+)", i64 (-?\d+), i64 (\d+), i32 (-?\d+), !"[A-Z][^"]*\."\})re");
    QStringList buffers;
    for (const QRegularExpressionMatch &match : node.globalMatch(QString(module)))
        buffers << match.capturedTexts().mid(1).join(' ');
    buffers.sort();
    return buffers;
}

bool invalidatesAnalyses(const QString &pass, const QByteArray &module) {
    return transform("require<no-op-module>," + pass, module, {"-debug-pass-manager"})
        .err.contains("Invalidating analysis: NoOpModuleAnalysis");
}

QString exportObject(const QString &input, const QString &passes, const QStringList &options) {
    QString path = newPath(".o");
    succeeded(cli(QStringList{"export", input, "--passes=" + passes + ",verify", "-o", path} + options));
    return path;
}

QString link(const QStringList &arguments) {
    QString path = newPath("");
    succeeded(
        run(llvmTool("clang"), arguments + QStringList{"-isystem", source("resources/include"), "-o", path}));
    return path;
}

} // namespace irscope::test
