/// Runs piglit's OpenCL program tests under Vulkan: a seeded sample, or all with IRSCOPE_TEST_EVERYTHING=1.
#include "fixture.h"
#include "piglit_files.h"

#include <QTest>

using namespace irscope::test;

class Piglit : public QObject {
    Q_OBJECT

    QMap<QString, int> counts_;

private slots:
    void cleanupTestCase() {
        for (const auto &[what, count] : counts_.asKeyValueRange())
            qInfo("%d %s", count, qPrintable(what));
    }

    void valuesAreWithinTolerance_data() {
        if (piglitFolder().isEmpty())
            QSKIP("piglit is not installed; packaging/test-piglit fetches it");
        QTest::addColumn<QString>("row");
        for (const QString &row : sample(piglitFiles(), 40))
            QTest::newRow(qPrintable(row)) << row;
    }

    void valuesAreWithinTolerance() {
        QFETCH(QString, row);
        const PiglitResult result = runPiglitFile(row);
        QVERIFY2(result.status != PiglitResult::Crashed, qPrintable(result.message));
        // These two store a volatile vector that is longer than Vulkan's.
        const bool mayBeRefused = row.endsWith("/calls-large-struct.cl") || row.endsWith("/realign-stack.cl");
        QVERIFY2(result.status != PiglitResult::Refused || mayBeRefused, qPrintable(result.message));
        if (result.status != PiglitResult::Exported) {
            ++counts_[result.status == PiglitResult::Refused ? "files refused" : "files that clang rejects"];
            qInfo("%s", qPrintable(result.message.section('\n', 0, 1)));
            return;
        }
        ++counts_["files exported"];
        counts_["tests passed"] += result.passed;
        counts_["tests not run"] += int(result.notRun.size());
        QStringList wrong;
        for (const auto &[test, value] : result.wrong.asKeyValueRange())
            wrong << test + ": " + value;
        counts_["tests failed"] += int(wrong.size());
        QVERIFY2(wrong.isEmpty(),
                 qPrintable(QString::number(wrong.size()) + " wrong: " + wrong.mid(0, 6).join("; ")));
    }
};

QTEST_GUILESS_MAIN(Piglit)
#include "piglit.moc"
