/// Logs made by real compilers, and their traces.
#pragma once

#include "client/run.h"

#include <QStringList>

namespace irscope::test {

/// A small C file with a call to inline, a loop to keep, one to delete, a switch and a profile.
QString sampleSource();

/// That file as the IR that clang hands to its optimiser.
QString sampleModule();

/// What a program writes on standard error. It must succeed.
QByteArray logOf(const QString &program, const QStringList &arguments);

QByteArray optLog(const QString &module, const QString &passes, const QStringList &options);

/// A file of tests/cases/logs.
QString logCase(const QString &name);

/// The log of llc for AMDGPU, which runs a region pass.
QByteArray regionLog(const QStringList &options);

/// The log of clang for AArch64, which runs the machine outliner.
QByteArray outlinerLog(const QStringList &options);

/// A run that has ended.
std::unique_ptr<Run> traced(const QString &path, const std::string &passes = {});
std::unique_ptr<Run> tracedLog(const QByteArray &log);

/// Without the numbers of metadata and attribute groups.
QString withoutTags(QString text);

QString textAt(const Trace &trace, const QString &function, StepIndex step);

/// Each step as "pass unit status".
QStringList stepsOf(const Run &run);

} // namespace irscope::test
