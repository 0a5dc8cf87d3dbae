/// `check` never calls LLVM wrong on csmith's programs or on stb's functions. With IRSCOPE_TEST_EVERYTHING it
/// tries 100 programs and all the libraries, and prints the share of each verdict.
#include "support/cli.h"

#include <QDir>
#include <QJsonDocument>
#include <QTest>

using namespace irscope::test;

class RealCodeTest : public QObject {
    Q_OBJECT

    const bool triesAll_ = qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING");
    QMap<QString, int> verdicts_;

    static void addRows(const QStringList &names) {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("level");
        for (const QString &name : names)
            for (const char *level : {"-O2", "-O3"})
                QTest::addRow("%s %s", qPrintable(name), level) << name << level;
    }

private slots:
    void cleanupTestCase() { qInfo() << verdicts_; }

    void csmithsProgramsAreNotMiscompiled_data() {
        QStringList seeds;
        for (int seed = 1; seed <= (triesAll_ ? 100 : 3); ++seed)
            seeds << QString::number(seed);
        addRows(seeds);
    }

    void csmithsProgramsAreNotMiscompiled() {
        QFETCH(QString, name);
        QFETCH(QString, level);
        QVERIFY(QDir::setCurrent(scratch(""))); // csmith leaves a file there.
        const QString file = writeScratch("random.c", run("csmith", {"--seed", name}).out);
        const QJsonObject result = cliJson({"check", file, "--cflag=-I/usr/include/csmith", "--cflag=-w",
                                            "--cflag=" + level, "--test-timeout=2"});
        ++verdicts_["csmith: " + result["verdict"].toString()];
        // Some of its programs take the address of a member of a packed structure.
        if (result["verdict"] == "undefined") {
            QVERIFY2(result["undefined"]["what"].toString().contains("misaligned") &&
                         readFile(file).contains("#pragma pack"),
                     QJsonDocument(result).toJson());
            return;
        }
        // Some do not end.
        QVERIFY2(result["verdict"] == "same" ||
                     result["reason"].toString().contains("the input is still running"),
                 QJsonDocument(result).toJson());
    }

    void stbsFunctionsAreNotMiscompiled_data() {
        addRows(triesAll_ ? QStringList{"rect_pack", "perlin", "divide", "dxt", "ds", "c_lexer", "hexwave",
                                        "sprintf", "image_write", "image_resize", "truetype", "image"}
                          : QStringList{"rect_pack", "perlin"});
    }

    void stbsFunctionsAreNotMiscompiled() {
        QFETCH(QString, name);
        QFETCH(QString, level);
        const QString file =
            writeScratch("library.c", QString("#define STB_%1_IMPLEMENTATION\n#include <stb/stb_%2.h>\n")
                                          .arg(name.toUpper(), name)
                                          .toUtf8());
        const QJsonObject result = cliJson({"check", file, "--cflag=-w", "--cflag=" + level});
        QVERIFY2(result["verdict"].isString() && result["verdict"] != "miscompiled",
                 QJsonDocument(result).toJson());
        const QStringList verdicts = strings(result["functions"], "verdict");
        for (const QString &verdict : verdicts)
            ++verdicts_["stb: " + verdict];
        QVERIFY2(verdicts.count("unknown") * 2 < verdicts.size(), QJsonDocument(result).toJson());
    }
};

QTEST_GUILESS_MAIN(RealCodeTest)
#include "check_real_code.moc"
