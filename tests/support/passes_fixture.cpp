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

QByteArray kernelModule(const QString &kernel, const QString &rest) {
    QString text = R"(
        @name.a = constant [2 x i8] c"a\00"
        @name.b = constant [2 x i8] c"b\00"
        @three = global i32 3
        define void @k() "hlsl.shader"="compute" {
        entry:
          %n = load i32, ptr @three
          %yes = icmp eq i32 %n, 3
          %ha = call H @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name.a)
          %hb = call H @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name.b)
          %a = call P @llvm.spv.resource.getpointer(H %ha, i32 0)
          %b = call P @llvm.spv.resource.getpointer(H %hb, i32 0)
        )" + kernel +
                   "\nret void\n}\n" + rest;
    if (text.contains("@bump"))
        text += R"(
            define internal void @bump(P %p) {
              %old = load i32, P %p, align 1
              %new = add i32 %old, 1
              store i32 %new, P %p, align 1
              ret void
            })";
    text.replace(QRegularExpression(R"(\bP\b)"), "ptr addrspace(11)");
    return text.replace(QRegularExpression(R"(\bH\b)"), R"(target("spirv.VulkanBuffer", [0 x i32], 12, 1))")
        .toUtf8();
}

QString definitionOf(const QByteArray &module, const QString &function) {
    const QRegularExpression pattern("^define [^@]*@" + QRegularExpression::escape(function) + R"(\(.*?^\})",
                                     QRegularExpression::MultilineOption |
                                         QRegularExpression::DotMatchesEverythingOption);
    return pattern.match(module).captured();
}

} // namespace irscope::test
