/// Exports with irscope-cli, and runs the Khronos tools that it is judged by.
#pragma once

#include "support/cli.h"

namespace irscope::test {

/// The file that `irscope-cli export` writes; empty if it refuses.
QByteArray exported(const QStringList &arguments, const QString &extension = "spv");

/// A file of tests/cases/inputs, shaders or gpu.
QString caseFile(const QString &name);

/// What glslang makes of a shader, or spirv-as of text.
QByteArray binaryOf(const QString &path);

/// Standard output. The test program ends if the tool fails.
QByteArray khronos(const QString &tool, const QStringList &arguments, const QByteArray &input = {});

QByteArray spirvOpt(const QByteArray &binary, const QStringList &flags);

} // namespace irscope::test
