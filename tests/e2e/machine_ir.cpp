/// .mir files against llc, and the histories of machine instructions, virtual registers and spills.
#include "support/cli.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

QByteArray llc(const QStringList &arguments) {
    const Outcome outcome = run(llvmTool("llc"), QStringList{"-relocation-model=pic", "-o", "-"} + arguments);
    return outcome.status == 0 ? outcome.out : "llc failed: " + outcome.err;
}

/// Returns the index of the last step of a pass.
QString stepOf(const QString &pass, const QStringList &options) {
    QString index;
    for (const QJsonValueConstRef step : cliJson(QStringList{"steps", "--all"} + options)["steps"].toArray())
        if (step[u"pass"] == pass)
            index = QString::number(step[u"index"].toInt());
    return index;
}

} // namespace

class MachineIrTest : public QObject {
    Q_OBJECT

    QString optimised_;
    const QStringList spills_ = {source("tests/cases/why/spills.c"), "--target=x86_64-linux-gnu"};

private slots:
    void initTestCase() {
        optimised_ = scratch("packed.ll");
        QCOMPARE(run(llvmTool("clang"), {"-O2", "-S", "-emit-llvm", "-o", optimised_,
                                         source("tests/cases/sources/stb_rect_pack.c")})
                     .status,
                 0);
    }

    void aFileGoesOnAsInLlc_data() {
        QTest::addColumn<QString>("stop");
        QTest::addColumn<bool>("isStated");
        for (const char *stop :
             {"before=finalize-isel", "before=greedy", "before=prologepilog", "after=prologepilog"})
            QTest::newRow(stop) << stop << false;
        QTest::newRow("an option") << "after=machine-sink" << true;
    }

    void aFileGoesOnAsInLlc() {
        QFETCH(QString, stop);
        QFETCH(bool, isStated);
        const QString file = writeScratch("stopped.mir", llc({"-stop-" + stop, optimised_}));
        const QStringList options =
            isStated ? QStringList{file, "--llvm-option=-start-" + stop} : QStringList{file};
        const Outcome exported = cli(QStringList{"export", "-o", scratch("a.s")} + options);
        QCOMPARE(exported.err.contains("-start-" + stop.toUtf8()), !isStated);
        QCOMPARE(readFile(scratch("a.s")), llc({"-start-" + stop, file}));
        const QStringList passes = strings(cliJson(QStringList{"steps"} + options)["steps"], "pass");
        QVERIFY(passes.contains("x86-asm-printer") && !passes.contains("x86-isel"));
        QVERIFY(cli(QStringList{"show", "--step=0", "--function=stbrp_pack_rects"} + options)
                    .out.startsWith("# Machine code"));
    }

    void aFileAsPeopleSaveItGivesTheSameCode() {
        const QByteArray clean =
            "# RUN: llc -run-pass=machine-cp %s\n" + llc({"-stop-before=machine-cp", optimised_});
        QCOMPARE(cli({"export", writeScratch("clean.mir", clean), "-o", scratch("clean.s")}).err, "");
        QCOMPARE(
            cli({"export", writeScratch("é a.MIR", "\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n")),
                 "-o", scratch("b.s")})
                .err,
            "");
        QCOMPARE(readFile(scratch("b.s")), readFile(scratch("clean.s")));
        const Outcome broken =
            cli({"steps", writeScratch("broken.mir", QByteArray(clean).replace("RET 0", "RETURN 0"))});
        QCOMPARE(broken.status, 1);
        QVERIFY2(QString(broken.err).contains(QRegularExpression(R"(broken.mir:\d+:\d+: .*RETURN)")),
                 broken.err);
    }

    void anExportIsWhatLlcStopsWith_data() {
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QString>("named");
        QTest::newRow("SSA") << "finalize-isel" << "finalize-isel";
        QTest::newRow("a second instance") << "dead-mi-elimination" << "dead-mi-elimination,1";
        QTest::newRow("allocated") << "virtregrewriter" << "virtregrewriter";
        QTest::newRow("late") << "block-placement" << "block-placement";
    }

    void anExportIsWhatLlcStopsWith() {
        QFETCH(QString, pass);
        QFETCH(QString, named);
        const QStringList options = {optimised_, "--passes=", "--target=native"};
        const QString file = scratch("step.mir");
        QCOMPARE(cli(QStringList{"export", "-o", file, "--step", stepOf(pass, options)} + options).err, "");
        const QByteArray text = readFile(file);
        QVERIFY(text.startsWith("# llc -start-after=" + named.toUtf8() + " -O2 -relocation-model=pic\n"));
        const QByteArray expected = llc({"-stop-after=" + named, optimised_});
        QCOMPARE(text.mid(text.indexOf("\n---\n")), expected.mid(expected.indexOf("\n---\n")));
        QCOMPARE(cli({"export", file, "-o", scratch("again.s")}).err, "");
        QCOMPARE(readFile(scratch("again.s")), llc({"-start-after=" + named, file}));
    }

    void theFirstLineIsACommandThatWorks_data() {
        QTest::addColumn<QString>("flag");
        QTest::newRow("call sites") << "-g";
        QTest::newRow("level") << "-O0";
    }

    void theFirstLineIsACommandThatWorks() {
        QFETCH(QString, flag);
        const QString file = scratch("first.mir");
        const QStringList options = spills_ + QStringList{"--cflag=" + flag};
        QCOMPARE(
            cli(QStringList{"export", "-o", file, "--step", stepOf("finalize-isel", options)} + options).err,
            "");
        const QStringList stated = QString(readFile(file)).section('\n', 0, 0).split(' ').mid(2);
        const Outcome expected = run(llvmTool("llc"), stated + QStringList{file, "-o", "-"});
        QVERIFY2(expected.status == 0, expected.err);
        QCOMPARE(cli({"export", file, "-o", scratch("first.s")}).err, "");
        QCOMPARE(readFile(scratch("first.s")), expected.out);
    }

    void aCompilersMachineIrExportsToo() {
        const QString file = scratch("keep.mir");
        QCOMPARE(
            cli(QStringList{"export", "-o", file, "--step", stepOf("machine-scheduler", spills_)} + spills_)
                .err,
            "");
        QVERIFY(llc({"-start-after=machine-scheduler", file}).contains("8-byte Spill"));
        for (const QString &step :
             {QString("3"), stepOf("codegenprepare", spills_), stepOf("x86-asm-printer", spills_)})
            QVERIFY(cli(QStringList{"export", "-o", file, "--step", step} + spills_)
                        .err.contains("there is none at this step"));
    }

    void aHistoryCrossesInstructionSelection() {
        const QJsonValue history = cliJson(QStringList{"blame", "--value=mul4"} + spills_)["history"];
        const QStringList texts = strings(history, "text");
        QVERIFY(texts.front().contains("fmul double"));
        QVERIFY2(!texts.filter("MULSD").isEmpty(), qPrintable(texts.join('\n')));
        const QJsonValue back = cliJson(
            QStringList{"blame", "--line=2", "--step", stepOf("x86-isel", spills_)} + spills_)["history"];
        QCOMPARE(back[0][u"step"], 0);
    }

    void aSpillLeadsBackToItsVariable_data() {
        QTest::addColumn<QString>("flag");
        QTest::newRow("by names") << "-g0";
        QTest::newRow("by debug records") << "-g";
    }

    void aSpillLeadsBackToItsVariable() {
        QFETCH(QString, flag);
        const QStringList options = spills_ + QStringList{"--function=keep", "--cflag=" + flag};
        QMap<QString, QString> registers;
        for (const auto &match : QRegularExpression(R"(The variable (\w+), (%\d+):)")
                                     .globalMatch(cli(QStringList{"cost"} + options).out))
            registers[match.captured(1)] = match.captured(2);
        QCOMPARE(registers.keys(), QStringList({"a", "b", "c"}));
        const QString step = stepOf("machine-scheduler", options);
        const QJsonValue history =
            cliJson(QStringList{"blame", "--value", registers["c"], "--step", step} + options)["history"];
        QVERIFY(strings(history, "kind").contains("spilled"));
        QVERIFY(history[0][u"related"][0][u"text"].toString().startsWith("%mul7 = fmul"));
        const QString said =
            cli(QStringList{"explain", "--value", registers["c"], "--step", step} + options).out;
        QVERIFY2(said.contains("The variable c") && said.contains("Live range"), qPrintable(said));
    }
};

QTEST_GUILESS_MAIN(MachineIrTest)
#include "machine_ir.moc"
