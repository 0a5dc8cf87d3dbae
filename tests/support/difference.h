/// Compares whole modules, and prints their difference if they are not equal. QCOMPARE prints only their
/// starts.
#pragma once

#include <QByteArray>

#include <string>

namespace irscope::test {

/// Returns the start of a unified diff of two texts; of binaries, the first byte that differs. Returns
/// nothing if they are equal.
QByteArray differenceOf(const QByteArray &actual, const QByteArray &expected);

inline QByteArray differenceOf(const std::string &actual, const std::string &expected) {
    return differenceOf(QByteArray::fromStdString(actual), QByteArray::fromStdString(expected));
}

} // namespace irscope::test

/// Like QCOMPARE. `context` is a C string that is printed before the difference.
#define COMPARE_MODULES2(actual, expected, context)                                                          \
    do {                                                                                                     \
        const QByteArray moduleDifference = irscope::test::differenceOf(actual, expected);                   \
        QVERIFY2(moduleDifference.isEmpty(), (QByteArray(context) + '\n' + moduleDifference).constData());   \
    } while (false)

#define COMPARE_MODULES(actual, expected)                                                                    \
    COMPARE_MODULES2(actual, expected, #actual " differs from " #expected)
