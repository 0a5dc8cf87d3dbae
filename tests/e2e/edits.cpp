/// --edit and --isolate on the command line.
#include "support/cli.h"

#include <QTest>

using namespace irscope::test;

namespace {

QString module() {
    return writeScratch("module.ll", R"(%pair = type { i32, i32 }
@0 = private constant i32 4
@table = constant ptr blockaddress(@f, %other)
declare void @known(i32)
define i32 @f(ptr %p, i1 %c) nounwind {
entry:
  %a = getelementptr %pair, ptr %p, i32 0, i32 1
  %b = load i32, ptr @0, !range !0
  br i1 %c, label %other, label %end
other:
  br label %end
end:
  %sum = add i32 %b, 1
  ret i32 %sum
}
define i32 @g() {
  ret i32 3
}
!0 = !{i32 0, i32 9}
)");
}

QByteArray shown(const QString &step, const QStringList &more = {}) {
    return cli(QStringList{"show", module(), "--passes=dce,instsimplify", "--function", "f", "--step", step} +
               more)
        .out;
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void anEditIsAStepThatEveryCommandFollows() {
        const QByteArray text = shown("1").replace("%b, 1", "%b, 38").replace("\n", "\r\n");
        const QStringList options = {module(), "--passes=dce,instsimplify", "--edit",
                                     "1=" + writeScratch("my édit.LL", "\xEF\xBB\xBF" + text)};
        QCOMPARE(strings(cliJson(QStringList{"steps"} + options)["steps"], "pass"),
                 (QStringList{"dce", "edit", "instsimplify", "dce", "instsimplify"}));
        const QJsonObject diff = cliJson(QStringList{"diff", "--step", "2"} + options);
        QCOMPARE(strings(diff["changed"], "after"), QStringList{"%sum = add i32 %b, 38"});
        QVERIFY(diff["added"].toArray().isEmpty() && diff["removed"].toArray().isEmpty());
        QCOMPARE(cli(QStringList{"export", "-o", scratch("out.ll")} + options).status, 0);
        QVERIFY(readFile(scratch("out.ll")).contains("ret i32 42"));
        QVERIFY(cli(QStringList{"show", "--step", "1"} + options).out.contains("add i32 %b, 1"));
        QVERIFY(cli(QStringList{"show", "--step", "2"} + options).out.contains("add i32 %b, 38"));
    }

    /// The run is cancelled once it is past the step, which here is in the middle of the long edit.
    void anEditThatIsCutShortIsNotAtFault() {
        QByteArray operandRef;
        for (int i = 0; i < 100'000; ++i)
            operandRef += "  %v" + QByteArray::number(i) + " = add i32 %b, 2\n";
        const QString edit = writeScratch("long.ll", shown("1").replace("  ret", operandRef + "  ret"));
        QVERIFY(shown("1", {"--edit", "1=" + edit}).contains("add i32 %b, 1"));
    }

    void laterEditsCountEarlierOnesAndMayFollowTheLastStep() {
        const QStringList first = {"--edit",
                                   "0=" + writeScratch("a.ll", shown("0").replace("%b, 1", "%b, 2"))};
        const QByteArray last = "declare void @known(i32)\ndeclare void @fresh()\n" +
                                shown("5", first).replace("  ret", "  call void @fresh()\n  ret");
        const QStringList second = {"--edit", "5=" + writeScratch("b.ll", last)};
        const QByteArray result =
            cli(QStringList{"show", module(), "--passes=dce,instsimplify"} + first + second).out;
        QVERIFY2(result.contains("call void @fresh()\n  ret i32 6") && result.count("@known") == 1, result);
    }

    void faultsAreNamedWithTheirPlace_data() {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QByteArray>("message");
        const auto row = [](const char *name, const QByteArray &from, const QByteArray &to,
                            const QByteArray &message) { QTest::newRow(name) << from << to << message; };
        row("syntax", "add i32", "ad i32", ":12:10: error: expected instruction opcode");
        row("after an unnamed global", "@0, align 4", "@0, align x", ":5:32: error: expected integer");
        row("verifier", "  br label %end", "  %x = add i32 %sum, 1\n  br label %end",
            ":9:3: error: Instruction does not dominate all uses!");
        row("attribute group", "#0 {", "#7 {", ":2:30: error: use of undefined attribute group '#7'");
        row("metadata", "!range !0", "!range !5", "error: use of undefined metadata '!5'");
        row("global", "ptr @0", "ptr @7", ":5:22: error: use of undefined value '@7'");
        row("signature", "i1 %c)", "i1 %c, i8 %d)", ":2:12: error: the types of the parameters");
        row("another function", "}\n", "}\ndefine i32 @g() {\n  ret i32 0\n}\n", "changes just one function");
        row("another type", "}\n", "}\ndeclare void @known()\n", "has '@known' with another type");
        row("address taken", "other", "another", "the block %other must stay");
        row("no such function", "@f(", "@h(", ": cannot edit after step 0: there is no function named 'h'");
    }

    void faultsAreNamedWithTheirPlace() {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        QFETCH(QByteArray, message);
        static const QByteArray text = shown("0");
        const QString file = writeScratch("bad.ll", QByteArray(text).replace(from, to));
        const Outcome outcome = cli({"export", module(), "--edit", "0=" + file, "-o", scratch("never.ll")});
        QVERIFY2(outcome.err.contains(message) && outcome.err.contains("bad.ll:"), outcome.err);
        QCOMPARE(outcome.status, 1);
    }

    void wrongOptionsAreRefused() {
        const QString file = writeScratch("good.ll", shown("0"));
        QCOMPARE(cli({"steps", module(), "--edit", file}).status, 2);
        QCOMPARE(cli({"steps", module(), "--edit", "0=" + scratch("absent.ll")}).status, 1);
        const Outcome late = cli({"steps", module(), "--passes=dce", "--edit", "9=" + file, "--step", "1"});
        QVERIFY2(late.status == 1 && late.err.contains("there is no step 9"), late.err);
        const Outcome absent = cli({"steps", module(), "--isolate", "gg"});
        QVERIFY2(absent.status == 1 && absent.err.contains("cannot isolate 'gg'"), absent.err);
        QCOMPARE(cli({"steps", module(), "--isolate", "known"}).status, 1);
        QCOMPARE(
            cli({"steps", source("tests/cases/inputs/switch-64-bit.spvasm"), "--isolate", "main"}).status, 1);
    }

    void isolationSaysThatResultsMayDiffer() {
        const Outcome outcome = cli({"show", module(), "--isolate", "g"});
        QVERIFY2(outcome.out.contains("@g()") && !outcome.out.contains("@f("), outcome.out);
        QVERIFY2(outcome.err.contains("results may differ"), outcome.err);
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "edits.moc"
