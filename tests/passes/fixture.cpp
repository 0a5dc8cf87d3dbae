#include "fixture.h"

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

} // namespace irscope::test
