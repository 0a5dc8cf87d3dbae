/// The MLIR modules and pipelines that several tests use, and mlir-opt, which they are judged by.
#pragma once

#include "support/cli.h"

namespace irscope::test {

/// Takes matmul.mlir from linalg to the LLVM dialect in ten steps. Step 6 is cse.
inline constexpr const char *loweringToLlvm =
    "builtin.module(func.func(linalg-generalize-named-ops,convert-linalg-to-affine-loops,"
    "affine-loop-tile{tile-size=2},lower-affine,loop-invariant-code-motion,cse,convert-scf-to-cf),"
    "canonicalize,convert-to-llvm,reconcile-unrealized-casts)";

/// Runs passes on each level of nested.mlir.
inline constexpr const char *nestedPasses =
    "builtin.module(func.func(cse),builtin.module(func.func(cse,canonicalize),builtin.module(canonicalize)),"
    "inline,symbol-dce)";

inline QString mlirCase(const QString &name) {
    return source("tests/cases/mlir/" + name);
}

/// `out` is the resulting module, and `err` the log.
inline Outcome mlirOpt(const QString &path, const QString &passes, const QStringList &flags = {}) {
    return run(llvmTool("mlir-opt"), QStringList{path, "--pass-pipeline=" + passes,
                                                 "--allow-unregistered-dialect", "--mlir-disable-threading"} +
                                         flags);
}

/// Returns the text of each dump in a log, without the blank lines after it.
inline QList<QByteArray> mlirDumpsIn(const QByteArray &log) {
    QList<QByteArray> dumps;
    for (const QByteArray &line : log.split('\n'))
        if (line.startsWith("// -----// IR Dump "))
            dumps.emplace_back();
        else if (!dumps.isEmpty())
            dumps.back() += line + '\n';
    for (QByteArray &dump : dumps)
        dump = dump.trimmed();
    return dumps;
}

} // namespace irscope::test
