/// Sets an environment variable for a part of a test.
#pragma once

#include <QScopeGuard>
#include <QString>

namespace irscope::test {

/// The old value comes back when the result is destroyed.
[[nodiscard]] inline auto withVariable(const char *name, const QString &value) {
    const QByteArray old = qgetenv(name);
    qputenv(name, value.toLocal8Bit());
    return qScopeGuard([name, old] { old.isNull() ? qunsetenv(name) : qputenv(name, old); });
}

} // namespace irscope::test
