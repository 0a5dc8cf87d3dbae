/// Runs the allocation passes in opt, and builds programs from the objects that irscope-cli exports.
#pragma once

#include "support/programs.h"

namespace irscope::test {

/// `out` is the module, which opt has verified, and `err` holds the two passes' remarks.
Outcome transform(const QString &passes, const QByteArray &module, const QStringList &options = {});

/// C or C++ as clang leaves it for irscope.
QByteArray compileSource(const QByteArray &code, const QStringList &flags = {});

/// Each described buffer as `name placement bytes padding slot`, sorted.
QStringList buffersOf(const QByteArray &module);

/// Whether the pass told the pass manager of a change.
bool invalidatesAnalyses(const QString &pass, const QByteArray &module);

/// The path of an object that irscope-cli exported.
QString exportObject(const QString &input, const QString &passes, const QStringList &options = {});

/// The path of a program made of these objects, sources and flags.
QString link(const QStringList &arguments);

} // namespace irscope::test
