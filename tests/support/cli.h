/// Runs irscope-cli, and makes the real modules that several tests use.
#pragma once

#include "support/programs.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::test {

Outcome cli(const QStringList &arguments, const QByteArray &input = {});

/// What a command prints with --json, whatever its exit status.
QJsonObject cliJson(const QStringList &arguments);

/// The strings of an array; or with a key, that field of each of its objects.
QStringList strings(const QJsonValue &array, const QString &key = {});

inline QStringList sorted(QStringList list) {
    list.sort();
    return list;
}

/// A file of tests/cases/sources as the IR that clang hands to its optimiser.
QString unoptimised(const QString &name, const QStringList &flags = {"-O2"});

} // namespace irscope::test
