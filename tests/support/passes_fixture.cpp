#include "support/passes_fixture.h"

#include <QRegularExpression>

namespace irscope::test {

Outcome opt(const QString &passes, const QByteArray &module, const QStringList &options) {
    const QString own = "block-layout|map-resources|direct-resource-access";
    return run(llvmTool("opt"),
               QStringList{"-load-pass-plugin=" + built("lib/libirscope-passes.so"), "-passes=" + passes,
                           "-S", "-pass-remarks=" + own, "-pass-remarks-missed=" + own} +
                   options,
               module);
}

bool reportsChange(const QString &passes, const QByteArray &module) {
    // A cached analysis is thrown away exactly when a pass does not preserve everything.
    const qsizetype last = passes.lastIndexOf(',') + 1;
    const QString watched = passes.left(last) + "require<no-op-module>," + passes.mid(last);
    return opt(watched, module, {"-debug-pass-manager"})
        .err.contains("Invalidating analysis: NoOpModuleAnalysis");
}

QByteArray compileOpenCl(const QByteArray &code, const QStringList &flags) {
    const QString keepPlain = flags.contains("-O0") ? "-disable-O0-optnone" : "-disable-llvm-passes";
    const Outcome outcome =
        run(llvmTool("clang"),
            flags + QStringList{"-target", "spirv64", "-cl-std=CL1.2", "-Xclang", keepPlain,
                                "-fno-discard-value-names", "-S", "-emit-llvm", "-x", "cl", "-", "-o", "-"},
            code);
    if (outcome.status != 0)
        qFatal("clang failed: %s", outcome.err.constData());
    return outcome.out;
}

QString definitionOf(const QByteArray &module, const QString &function) {
    const QRegularExpression pattern("^define [^@]*@" + QRegularExpression::escape(function) + R"(\(.*?^\})",
                                     QRegularExpression::MultilineOption |
                                         QRegularExpression::DotMatchesEverythingOption);
    return pattern.match(module).captured();
}

} // namespace irscope::test
