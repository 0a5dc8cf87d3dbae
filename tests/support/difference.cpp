#include "support/difference.h"

#include "support/programs.h"

namespace irscope::test {

QByteArray differenceOf(const QByteArray &actual, const QByteArray &expected) {
    if (actual == expected)
        return {};
    constexpr qsizetype longestDiff = 800; // QtTest cuts a message at 1,024 bytes.
    const qsizetype offset = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    const QString summary = QString("%1 bytes, expected %2; the first difference is at byte %3\n")
                                .arg(actual.size())
                                .arg(expected.size())
                                .arg(offset);
    const Outcome diff = run("diff", {"-U1", "--label=expected", "--label=actual",
                                      writeScratch("difference/expected", expected),
                                      writeScratch("difference/actual", actual)});
    return summary.toUtf8() + diff.out.left(longestDiff);
}

} // namespace irscope::test
