/// What tests need of the world outside: other programs, the case files and a scratch folder.
#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

namespace irscope::test {

struct Outcome {
    int status = -1; ///< The exit status; -1 after a signal, a time-out or a failure to start.
    QByteArray out;
    QByteArray err;
};

/// Runs a program to its end, for at most ten minutes.
Outcome run(const QString &program, const QStringList &arguments, const QByteArray &input = {});

/// One of LLVM's tools, such as "opt" or "clang", of the version that irscope is built with.
QString llvmTool(const QString &name);

/// A path below the build folder, such as "bin/irscope-cli".
QString built(const QString &path);

/// A path below the project's root, such as "tests/cases/gpu/kernels.cl".
QString source(const QString &path);

/// A path in a folder that is removed when the test program ends.
QString scratch(const QString &name);

/// Writes a file into the scratch folder, and gives its path.
QString writeScratch(const QString &name, const QByteArray &content);

QByteArray readFile(const QString &path);

} // namespace irscope::test
