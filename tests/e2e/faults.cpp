/// Bad input gets a clear message, and a pass that goes wrong is named and costs nothing that came before it.
#include "support/cli.h"

#include <QFileInfo>
#include <QProcess>
#include <QRandomGenerator>
#include <QTest>

using namespace irscope::test;

namespace {

const char *const twoFunctions = R"(define i32 @f(i32 %x) {
  %same = add nsw i32 %x, 0
  %twice = add nsw i32 %same, %same
  ret i32 %twice
}
define i32 @g(i32 %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}
)";

QStringList withFaults(const QString &command, const QString &passes) {
    return {command, writeScratch("two.ll", twoFunctions), "--passes=" + passes, "--load-pass-plugin",
            built("lib/libfaulty-passes.so")};
}

/// Bitcode with only the blocks that say who wrote it, and a module of a version that is yet to come.
QByteArray bitcodeFrom(const QByteArray &producer) {
    QList<bool> bits;
    const auto fixed = [&](quint64 value, int width) {
        for (int i = 0; i < width; ++i)
            bits << bool(value >> i & 1);
    };
    const auto variable = [&](quint64 value, int width) {
        for (const quint64 top = 1ULL << (width - 1); value >= top; value >>= width - 1)
            fixed(value % top | top, width);
        fixed(value, width);
    };
    const auto align = [&] { fixed(0, int(-bits.size() & 31)); };
    const auto block = [&](int id, const QByteArray &record) {
        fixed(1, 2);
        variable(id, 8);
        variable(2, 4);
        align();
        const QList<bool> head = std::exchange(bits, {});
        fixed(3, 2);
        for (const qsizetype value : {qsizetype(1), record.size()})
            variable(value, 6);
        for (const char c : record)
            variable(c, 6);
        fixed(0, 2);
        align();
        const QList<bool> body = std::exchange(bits, head);
        fixed(body.size() / 32, 32);
        bits += body;
    };
    fixed(0xDEC04342, 32);
    block(13, producer);
    block(8, "\x63");
    QByteArray bytes(bits.size() / 8, '\0');
    for (qsizetype i = 0; i < bits.size(); ++i)
        bytes[i / 8] = char(bytes[i / 8] | bits[i] << i % 8);
    return bytes;
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void badInputIsRefusedWithItsCause_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QString good = writeScratch("two.ll", twoFunctions);
        const auto row = [](const char *name, const QStringList &arguments, int status, const char *message) {
            QTest::newRow(name) << arguments << status << message;
        };
        row("parse error", {"steps", writeScratch("typo.ll", "define i32 @f() {\n  ret i32 %missing\n}\n")},
            1, "typo.ll:2:11: error: use of undefined value '%missing'\n  ret i32 %missing\n          ^");
        row("invalid module",
            {"steps", writeScratch("cycle.ll", "define i32 @f() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}\n")},
            1,
            "cycle.ll: the module is not valid:\nin function 'f': Only PHI nodes may reference their own "
            "value");
        row("C error", {"steps", writeScratch("typo.c", "int f() { return x; }\n")}, 1,
            "typo.c:1:18: error: use of undeclared identifier 'x'");
        row("newer bitcode", {"steps", writeScratch("new.bc", bitcodeFrom("LLVM31.1.0"))}, 1,
            "new.bc: this bitcode is from LLVM 31.1.0, which is newer");
        row("damaged bitcode", {"steps", writeScratch("old.bc", bitcodeFrom("LLVM20.1.0"))}, 1,
            "old.bc: the bitcode is damaged");
        row("binary", {"steps", built("lib/libfaulty-passes.so")}, 1,
            "it is an executable or a shared library");
        row("missing", {"steps", scratch("absent.ll")}, 1, "absent.ll: cannot read it: No such file");
        row("folder", {"steps", scratch("")}, 1, "this is a folder");
        row("misspelt pass", {"steps", good, "--passes=function(sroa,instcombin)"}, 1,
            "no pass named 'instcombin'. Did you mean 'instcombine'?");
        row("misspelt preset", {"steps", good, "--passes=defualt<O2>"}, 1,
            "no pass named 'defualt'. Did you mean 'default'?");
        row("wrong level", {"steps", good, "--passes=function(globalopt)"}, 1,
            "'globalopt' is a module pass");
        row("bad parameter", {"steps", good, "--passes=sroa<tidy>"}, 1, "tidy");
        row("bad own parameter", {"steps", good, "--passes=map-resources<local-size=wide>"}, 1, "local-size");
        row("open bracket", {"steps", good, "--passes=function(sroa"}, 1,
            "column 14: expected ')' to close the list of 'function'");
        row("deep nesting", {"steps", good, "--passes=" + QString("module(").repeated(5000)}, 1,
            "nested more than 64 deep");
        row("disable unknown", {"steps", good, "--disable", "gnv"}, 1, "Did you mean 'gvn'?");
        row("disable lcssa", {"steps", good, "--disable", "lcssa"}, 1, "crash or hang without it");
        row("skip lcssa", {"steps", good, "--passes=licm", "--skip", "2"}, 1,
            "cannot skip step 2: this lcssa prepares loops");
        row("skip required", {"steps", good, "--passes=always-inline", "--skip", "1"}, 1,
            "always-inline is a required pass");
        row("late step", {"show", good, "--passes=dce", "--step", "3"}, 1,
            "there is no step 3: the run ends with step 2");
        row("unknown function", {"show", good, "--function", "h"}, 1, "no function named 'h'");
        row("unknown target", {"steps", good, "--target", "arch64-linux-gnu"}, 1, "Did you mean 'aarch64'?");
        row("unknown option", {"steps", good, "--llvm-option=-no-such-thing"}, 1, "-no-such-thing");
        row("unwritable", {"export", good, "-o", scratch("absent/out.ll")}, 1, "out.ll: cannot write it");
        row("unknown extension", {"export", good, "-o", scratch("out.exe")}, 2, "use .ll, .bc");
        row("no output", {"export", good}, 2, "--output is required");
        row("no function", {"graph", good}, 2, "choose a function with --function");
        row("negative step", {"show", good, "--step=-1"}, 2, "--step");
        row("no command", {}, 2, "subcommand");
        row("a file but no command", {good}, 2, "show, diff");
    }

    void badInputIsRefusedWithItsCause() {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const Outcome outcome = cli(arguments);
        QVERIFY2(outcome.err.contains(message.toUtf8()), outcome.err);
        QCOMPARE(outcome.status, status);
    }

    void inputPastTheLimitIsRefusedUnread() {
        QFile huge(writeScratch("huge.ll", ""));
        QVERIFY(huge.resize((qint64{1} << 30) + 1));
        QVERIFY(cli({"steps", huge.fileName()}).err.contains("larger than 1 GiB"));
    }

    void damagedBitcodeNeverTakesTheProgramDown() {
        const QByteArray whole = run(llvmTool("llvm-as"), {}, twoFunctions).out;
        QRandomGenerator random(3);
        for (int round = 0; round < 30; ++round) {
            QByteArray bytes = round % 2 == 0 ? whole.left(random.bounded(5, 1200)) : whole;
            bytes[random.bounded(4, int(bytes.size()))] = char(random.bounded(256));
            const Outcome outcome = cli({"steps", writeScratch("damaged.bc", bytes), "--passes="});
            QVERIFY2(outcome.status == 0 || (outcome.status == 1 && outcome.err.contains("damaged.bc")),
                     outcome.err);
        }
    }

    void aPassThatGoesWrongIsNamed_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("message");
        QTest::newRow("segfault") << QStringList() << "crashed (SIGSEGV)";
        QTest::newRow("quit") << QStringList() << "exited with status 0";
        QTest::newRow("hang") << QStringList{"--timeout", "3"} << "timed out";
        QTest::newRow("devour") << QStringList{"--memory-limit", "400"} << "failed: out of memory";
        QTest::newRow("corrupt") << QStringList{"--verify-each"} << "failed: it left invalid IR";
    }

    void aPassThatGoesWrongIsNamed() {
        QFETCH(QStringList, options);
        QFETCH(QString, message);
        const QString pass = QTest::currentDataTag();
        const QString passes = "function(instsimplify," + pass + ",dce)";
        const QJsonObject result = cliJson(withFaults("steps", passes) + options);
        QVERIFY2(result["error"].toString().contains("step 2: the pass " + pass + " on f " + message),
                 qPrintable(result["error"].toString()));
        QCOMPARE(strings(result["steps"], "status"), (QStringList{"changed", "failed"}));

        const QString old = writeScratch("old.ll", "precious");
        QCOMPARE(cli(withFaults("export", passes) + options + QStringList{"-o", old}).status, 3);
        QCOMPARE(readFile(old), "precious");
        QCOMPARE(cli(withFaults("export", passes) + options + QStringList{"--step", "1", "-o", old}).status,
                 0);
        QVERIFY(readFile(old).contains("%twice = add nsw i32 %x, %x"));
    }

    void invalidIrIsNeverExported() {
        const Outcome outcome =
            cli(withFaults("export", "corrupt") + QStringList{"-o", scratch("invalid.o")});
        QCOMPARE(outcome.status, 3);
        QVERIFY(outcome.err.contains("the passes left invalid IR"));
    }

    void whatAPassPrintsBelongsToItsStep() {
        QCOMPARE(strings(cliJson(withFaults("steps", "chatter,dce"))["steps"], "output"),
                 (QStringList{"out f\nstdio\nerr\n", "", "out g\nstdio\nerr\n", ""}));
    }

    void changesThatAPassDeniesAreFound() {
        QCOMPARE(strings(cliJson(withFaults("diff", "rename"))["changed"], "after"),
                 (QStringList{"%renamed = add nsw i32 %x, 0", "%renamed = add nsw i32 %x, 1"}));
        // Run on g alone, it changes f.
        QCOMPARE(strings(cliJson(withFaults("diff", "meddle") +
                                 QStringList{"--skip", "1", "--step", "2"})["changed"],
                         "after"),
                 QStringList{"%same = add i32 %x, 0"});
    }

    void noWorkerOutlivesTheProgram() {
        QProcess program;
        program.start(built("bin/irscope-cli"), withFaults("steps", "hang"));
        const QString children = QStringLiteral("/proc/%1/task/%1/children").arg(program.processId());
        QTRY_VERIFY(!readFile(children).isEmpty());
        const QString worker = "/proc/" + readFile(children).trimmed();
        QTRY_VERIFY(readFile(worker + "/maps").contains("libfaulty-passes"));
        program.kill();
        program.waitForFinished();
        QTRY_VERIFY(!QFileInfo::exists(worker + "/exe"));
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults.moc"
