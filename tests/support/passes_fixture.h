/// Runs the project's passes as a user of opt would: IR text in, IR text and remarks out.
#pragma once

#include "support/programs.h"

namespace irscope::test {

/// `out` is the module, which opt has verified, and `err` holds the remarks of the project's passes.
Outcome opt(const QString &passes, const QByteArray &module, const QStringList &options = {});

/// Whether the last pass of the pipeline told the pass manager of a change.
bool reportsChange(const QString &passes, const QByteArray &module);

/// OpenCL C as clang leaves it for irscope: with `-O2` none of its passes have run, with `-O0` its inliner
/// has.
QByteArray compileOpenCl(const QByteArray &code, const QStringList &flags = {"-O2"});

/// Wraps the body of a kernel in a module. In both texts P stands for a storage pointer's type and H for a
/// handle's. The kernel starts with the handles %ha, %hb, their first elements %a, %b, and the run-time
/// values %n = 3 and %yes. The helper @bump adds one to what it is given.
QByteArray kernelModule(const QString &kernel, const QString &rest = {});

/// The text of one function's definition; empty if there is none.
QString definitionOf(const QByteArray &module, const QString &function);

} // namespace irscope::test
