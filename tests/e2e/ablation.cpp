/// `ablate`, against runs with each pass disabled.
#include "support/cli.h"

#include <QTest>

using namespace irscope::test;

class AblationTest : public QObject {
    Q_OBJECT

    const QString file_ = source("tests/cases/why/sum.c");

    [[nodiscard]] double measured(const QString &metric, const QStringList &options) const {
        if (metric != "instructions")
            return cliJson(QStringList{"cost", file_} + options)[metric].toDouble();
        return double(QString(cli(QStringList{"show", file_} + options).out).count("\n  "));
    }

private slots:
    void eachValueIsThatOfARunWithoutThePass_data() {
        QTest::addColumn<QString>("metric");
        for (const char *metric : {"instructions", "bytes", "cycles"})
            QTest::newRow(metric) << metric;
    }

    void eachValueIsThatOfARunWithoutThePass() {
        QFETCH(QString, metric);
        const QJsonObject result = cliJson({"ablate", file_, "--metric", metric});
        const double baseline = result["baseline"].toDouble();
        QCOMPARE(baseline, measured(metric, {}));
        double effect = INFINITY;
        for (const QJsonValueConstRef row : result["passes"].toArray()) {
            QCOMPARE(row[u"value"].toDouble(), measured(metric, {"--disable", row[u"pass"].toString()}));
            const double before = std::exchange(effect, std::abs(row[u"value"].toDouble() - baseline));
            QVERIFY(effect <= before);
        }
        QStringList changing;
        for (const QJsonValueConstRef step : cliJson({"steps", file_})["steps"].toArray())
            if (step[u"status"] == "changed")
                changing << step[u"pass"].toString();
        for (const QString &pass : strings(result["passes"], "pass"))
            QVERIFY2(changing.contains(pass), qPrintable(pass));
        QVERIFY(strings(result["passes"], "pass").contains("loop-vectorize"));
    }

    void machinePassesCountWithATarget() {
        const QStringList passes =
            strings(cliJson({"ablate", file_, "--metric=bytes", "--target=native"})["passes"], "pass");
        QVERIFY(passes.contains("block-placement"));
        QVERIFY(!passes.contains("x86-isel"));
    }

    void aStepListsTheStepsThatDependOnIt() {
        int inlining = 0;
        for (const QJsonValueConstRef step : cliJson({"steps", file_})["steps"].toArray())
            if (step[u"pass"] == "inline" && step[u"unit"] == "total" && step[u"status"] == "changed")
                inlining = step[u"index"].toInt();
        const QJsonObject effects = cliJson({"ablate", file_, "--step", QString::number(inlining)});
        QVERIFY2(strings(effects["lost"], "pass").contains("loop-vectorize"),
                 qPrintable(effects["error"].toString()));
        QVERIFY(!strings(effects["lost"], "pass").contains("loop-rotate"));
        QVERIFY(
            cliJson({"ablate", file_, "--step=0"})["error"].toString().contains("cannot leave out step 0"));
        QCOMPARE(cli({"ablate", file_, "--step=5", "--metric=bytes"}).status, 2);
    }
};

QTEST_GUILESS_MAIN(AblationTest)
#include "ablation.moc"
