/// Remarks and totals, against what opt says of the same run.
#include "support/cli.h"

#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

const char *const twoOfEach = R"(
declare void @opaque()
define internal i32 @small(i32 %x) {
  ret i32 %x
}
define i32 @kept(i32 %x) noinline {
  ret i32 %x
}
define i32 @f(ptr %p, ptr %q, i32 %x) {
entry:
  %a = call i32 @small(i32 1)
  %b = call i32 @small(i32 2)
  ret i32 %b
}
define i32 @g(ptr %p, ptr %q, i32 %x) {
entry:
  %c = call i32 @kept(i32 3)
  %d = call i32 @kept(i32 4)
  %first = load i32, ptr %p
  %other = load i32, ptr %q
  %again = load i32, ptr %p
  %s = add i32 %first, %again
  %t = add i32 %s, %other
  ret i32 %t
}
)";

} // namespace

class RemarksTest : public QObject {
    Q_OBJECT

private slots:
    void explanationsOfLoadsAreBoundedUnlessAskedFor() {
        constexpr int loads = 3100;
        QByteArray text = "declare void @use(i32)\n";
        for (int i = 0; i < loads / 100; ++i) {
            text += "define void @f" + QByteArray::number(i) + "(ptr %p) {\n  call void @use(i32 0)\n";
            for (int j = 0; j < 100; ++j)
                text += QStringLiteral("  %v%1 = load i32, ptr %p\n  call void @use(i32 %v%1)\n")
                            .arg(j)
                            .toLatin1();
            text += "  ret void\n}\n";
        }
        const QString module = writeScratch("loads.ll", text);
        const auto inSteps = [&](const char *words, const QStringList &options) {
            QStringList messages;
            for (const QJsonValueConstRef step :
                 cliJson(QStringList{"steps", module, "--passes=gvn", "--all"} + options)["steps"].toArray())
                messages += strings(step[u"remarks"], "message");
            return messages.filter(words).size();
        };
        QCOMPARE(inSteps("not eliminated", {}), 3010);
        QVERIFY(inSteps("further loads have no remark", {}) > 0);
        QCOMPARE(inSteps("not eliminated", {"--llvm-option=-pass-remarks-missed=gvn"}), loads);
        QCOMPARE(cli({"remarks", module, "--passes=gvn"}).out.count("not eliminated"), loads);
    }

    void remarksAreThoseOfOpt() {
        const QString module = unoptimised("stb_rect_pack.c", {"-O2", "-gline-tables-only"});
        const QString passes = "inline|licm|gvn|loop-unroll|loop-delete|tailcallelim";
        const Outcome opt =
            run(llvmTool("opt"), {"-passes=default<O2>", "-disable-output", "-pass-remarks=" + passes,
                                  "-pass-remarks-missed=" + passes, module});
        QStringList ours;
        for (const QJsonValueConstRef remark : cliJson({"remarks", module})["remarks"].toArray())
            ours << QStringLiteral("%1:%2: %3")
                        .arg(remark[u"line"].toInt())
                        .arg(remark[u"column"].toInt())
                        .arg(remark[u"message"].toString());
        qsizetype at = 0;
        int count = 0;
        for (const auto &match : QRegularExpression("remark: [^:]*:(.*)").globalMatch(opt.err)) {
            // opt leaves out a remark's further arguments, which come last.
            at = ours.indexOf(QRegularExpression(QRegularExpression::escape(match.captured(1)) +
                                                 "( (in favor|because) .*)?"),
                              at) +
                 1;
            QVERIFY2(at > 0, qPrintable(match.captured(1)));
            ++count;
        }
        QVERIFY(count > 100);
    }

    void remarksAreThoseOfClangsRecord_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("flag");
        QTest::newRow("stb_image") << "sources/stb_image.c" << "-O2";
        QTest::newRow("two reasons") << "why/scalar.c" << "-O3";
        QTest::newRow("spills") << "why/spills.c" << "-Os";
    }

    void remarksAreThoseOfClangsRecord() {
        QFETCH(QString, file);
        QFETCH(QString, flag);
        // asm-printer's remarks name instructions by their mnemonics only if it writes assembly.
        const QStringList command = {llvmTool("clang"), flag, "-S", source("tests/cases/" + file), "-o",
                                     scratch("a.s")};
        QCOMPARE(
            run(command.front(), command.mid(1) << "-fsave-optimization-record" << "-fno-discard-value-names")
                .status,
            0);
        const auto listed = [](const QStringList &input) {
            QStringList all;
            for (const QJsonValueConstRef listed :
                 cliJson(QStringList{"remarks"} + input)["remarks"].toArray()) {
                QJsonObject remark = listed.toObject();
                for (const char *ofStep : {"step", "pass", "block", "instruction"})
                    remark.remove(ofStep);
                all << QJsonDocument(remark).toJson(QJsonDocument::Compact);
            }
            // gvn reports the clobbers of one load in the order of their addresses, which varies.
            all.sort();
            return all;
        };
        const QStringList expected = listed({scratch("a.opt.yaml")});
        QCOMPARE(expected.size(), readFile(scratch("a.opt.yaml")).count("\n--- !") + 1);
        const QStringList found = listed(QStringList{"--"} + command);
        for (qsizetype i = 0; i < std::min(found.size(), expected.size()); ++i)
            QCOMPARE(found[i], expected[i]);
        QCOMPARE(found.size(), expected.size());
        qInfo("%lld remarks", found.size());
    }

    void aMessageSaysWhereItsArgumentsAre() {
        const QByteArray said = cli({"remarks", source("tests/cases/why/scalar.c"), "--brief"}).out;
        QVERIFY(said.contains("scalar.c:4: load of type i32 not eliminated in favor of load because it is "
                              "clobbered by store at line 5"));
        QCOMPARE(said.count("cannot identify array bounds"), 1);
        QCOMPARE(cliJson({"remarks", source("tests/cases/why/spills.c"), "--target=native",
                          "--pass=regalloc"})["remarks"]
                     .toArray()
                     .size(),
                 2);
    }

    void theRecordsOfAProjectOpenTogether() {
        const QString folder = scratch("prójekt 1");
        QDir().mkpath(folder + "/sub");
        for (const auto &[name, object] : {std::pair("scalar.c", "/a.o"), {"spills.c", "/sub/b.o"}})
            QCOMPARE(run(llvmTool("clang"), {"-O2", "-c", "-fsave-optimization-record",
                                             source("tests/cases/why/") + name, "-o", folder + object})
                         .status,
                     0);
        const QByteArray first = readFile(folder + "/a.opt.yaml");
        const QStringList messages = strings(cliJson({"remarks", folder})["remarks"], "message");
        QCOMPARE(messages.size(), (first + readFile(folder + "/sub/b.opt.yaml")).count("--- !"));
        QCOMPARE(strings(cliJson({"inlining", folder, "--function=report"})["kept_in"], "caller"),
                 QStringList({"full", "either"}));
        writeScratch("prójekt 1/compile_commands.json", "[]");
        writeScratch("prójekt 1/a.opt.yaml", "\xEF\xBB\xBF" + QByteArray(first).replace("\n", "\r\n"));
        QCOMPARE(strings(cliJson({"remarks", folder, "--saved-remarks"})["remarks"], "message"), messages);
        QCOMPARE(cliJson({"remarks", folder + "/a.opt.yaml"})["remarks"].toArray().size(),
                 first.count("--- !"));
        writeScratch("prójekt 1/a.opt.yaml", first + "--- !Missed\nPass: licm\n");
        const Outcome broken = cli({"remarks", folder, "--saved-remarks"});
        QCOMPARE(broken.status, 1);
        QVERIFY2(broken.err.contains("a.opt.yaml:" + QByteArray::number(first.count('\n') + 1) + ": error:"),
                 broken.err);
    }

    void aRemarkFindsItsInstructionWithoutDebugLocations() {
        const QJsonValue remarks = cliJson({"remarks", writeScratch("two.ll", twoOfEach),
                                            "--passes=cgscc(inline),function(gvn)"})["remarks"];
        QStringList found;
        for (const QJsonValueConstRef remark : remarks.toArray())
            if (remark[u"name"].toString() != "LoadClobbered") // Nothing tells gvn's two loads apart.
                found << remark[u"kind"].toString() + ' ' +
                             remark[u"instruction"].toString().section(' ', 0, 0);
        QCOMPARE(found, (QStringList{"passed %a", "passed %b", "missed %c", "missed %d", "passed %again"}));
    }

    void remarksCanBeFiltered() {
        const QString file = writeScratch("two.ll", twoOfEach);
        const auto names = [&](const QStringList &filters) {
            return strings(cliJson(QStringList{"remarks", file, "--passes=cgscc(inline),function(gvn)"} +
                                   filters)["remarks"],
                           "name");
        };
        QCOMPARE(names({"--kind", "missed", "--pass", "inline"}),
                 (QStringList{"NeverInline", "NeverInline"}));
        QCOMPARE(names({"--pass", "gvn", "--kind", "passed"}), QStringList{"LoadElim"});
        QCOMPARE(names({"--function", "f"}), (QStringList{"Inlined", "Inlined"}));
    }

    void totalsAddUpToTheSteps() {
        const QString file = source("resources/examples/tour.c");
        const QJsonArray steps = cliJson({"steps", file})["steps"].toArray();
        const QJsonArray totals = cliJson({"totals", file, "--sort", "changes"})["passes"].toArray();
        const QStringList passes = strings(steps, "pass");
        QCOMPARE(totals.size(), QSet(passes.begin(), passes.end()).size());
        int growth = 0;
        int mostChanges = totals[0][u"changes"].toInt();
        for (const QJsonValueConstRef total : totals) {
            QCOMPARE(total[u"runs"].toInt(), passes.count(total[u"pass"].toString()));
            QCOMPARE(total[u"changes"].toInt(),
                     std::ranges::count_if(steps, [&](const QJsonValueConstRef step) {
                         return step[u"pass"] == total[u"pass"] && step[u"status"].toString() == "changed";
                     }));
            QVERIFY(total[u"changes"].toInt() <= std::exchange(mostChanges, total[u"changes"].toInt()));
            growth += total[u"instructions"].toInt();
        }
        QCOMPARE(growth, steps.last()[u"instructions"].toInt() - steps.first()[u"instructions"].toInt());
    }

    void aRunPastTheStepLimitIsStopped() {
        const Outcome outcome = cli({"steps", source("resources/examples/tour.c"), "--step-limit", "20"});
        QCOMPARE(outcome.status, 3);
        QVERIFY2(outcome.err.contains("more than 20 steps, the limit that --step-limit sets"), outcome.err);
    }
};

QTEST_GUILESS_MAIN(RemarksTest)
#include "remarks.moc"
