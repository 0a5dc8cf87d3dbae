/// `irscope-cli compare`, judged by what opt makes of the same pipelines.
#include "support/cli.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

/// sroa changes both functions, instcombine only `f` and only after that, and dce never anything.
constexpr auto twoFunctions = R"(
define i32 @f(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  %twice = mul i32 %v, 2
  ret i32 %twice
}
define i32 @g(i32 %0) {
  %2 = alloca i32
  store i32 %0, ptr %2
  %3 = load i32, ptr %2
  ret i32 %3
}
)";

QString small() {
    return writeScratch("small.ll", twoFunctions);
}

/// What opt makes of each function, without the names of locals or the numbers of metadata and attributes.
QMap<QString, QString> functionsAfter(const QString &file, const QString &passes) {
    const QByteArray bitcode = run(llvmTool("opt"), {file, "-passes=" + passes, "-o", "-"}).out;
    QString text = run(llvmTool("opt"), {"-discard-value-names", "-S"}, bitcode).out;
    text.remove(QRegularExpression(R"( *; preds = .*|(?<=[!#])\d+)"));
    QMap<QString, QString> functions;
    for (const QRegularExpressionMatch &match :
         QRegularExpression(R"((?:; Function Attrs.*\n)?define .*?@([\w.]+)\((?s:.*?)\n\})")
             .globalMatch(text))
        functions[match.captured(1)] = match.captured();
    return functions;
}

} // namespace

class CommandTest : public QObject {
    Q_OBJECT

private slots:
    void twoFunctionsOfOneFileAreComparedAsTwoRunsAre() {
        const auto against = [](const char *command, const char *function, const QStringList &more = {}) {
            return cliJson(QStringList{command, source("tests/cases/why/two-functions.c"), "--function",
                                       function, "--against-function=up_signed"} +
                           more);
        };
        const QJsonObject different = against("compare", "up_unsigned");
        QCOMPARE(different["first_divergence"], 0);
        int gained = 0;
        for (const QJsonValueConstRef pass : different["passes"].toArray())
            gained += pass[u"instructions"].toInt() - pass[u"baseline_instructions"].toInt();
        QCOMPARE(gained, different["details"][0][u"size"].toInt() -
                             different["details"][0][u"baseline_size"].toInt());
        QCOMPARE(against("diff", "up_unsigned", {"--step=0"})["changed"].toArray().size(), 4);

        const QJsonObject same = against("compare", "twin", {"--target=native", "--cflag=-g"});
        QCOMPARE(same["first_divergence"], QJsonValue());
        QCOMPARE(same["functions"], QJsonArray());
        QCOMPARE(
            cli({"compare", source("tests/cases/why/two-functions.c"), "--against-function=twin"}).status, 2);
    }

    void functionsDifferWhereOptsResultsDo_data() {
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("against");
        QTest::newRow("O1 and O2") << "default<O1>" << "default<O2>";
        QTest::newRow("one more pass") << "sroa,early-cse,gvn" << "sroa,early-cse";
        QTest::newRow("other names") << "mem2reg,instnamer,simplifycfg" << "mem2reg,loop-rotate,simplifycfg";
        QTest::newRow("functions go") << "function(sroa),cgscc(inline)" << "sroa";
        QTest::newRow("functions stay") << "sroa" << "function(sroa),cgscc(inline)";
    }

    void functionsDifferWhereOptsResultsDo() {
        QFETCH(QString, passes);
        QFETCH(QString, against);
        const QString file = unoptimised("stb_rect_pack.c");
        const auto own = functionsAfter(file, passes);
        const auto theirs = functionsAfter(file, against);
        QStringList expected = own.keys() + theirs.keys();
        expected.removeDuplicates();
        const qsizetype all = expected.size();
        expected.removeIf([&](const QString &name) { return own.value(name) == theirs.value(name); });
        QVERIFY(!expected.isEmpty() && expected.size() < all);

        const QJsonObject result = cliJson({"compare", file, "--passes=" + passes, "--against=" + against});
        QCOMPARE(sorted(strings(result["functions"])), sorted(expected));
        QVERIFY(result["first_divergence"].toInt() > 0);
        for (const QJsonValue detail : result["details"].toArray()) {
            const QString name = detail["name"].toString();
            QCOMPARE(detail["status"].toString(), !own.contains(name)      ? "removed"
                                                  : !theirs.contains(name) ? "added"
                                                                           : "changed");
        }
    }

    void findsTheFirstDivergence_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("against");
        QTest::addColumn<int>("step");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("functions");
        QTest::newRow("the same") << "--passes=sroa,instcombine" << "sroa,instcombine" << -1 << "" << "";
        QTest::newRow("idle passes") << "--passes=dce,sroa,dce" << "sroa,sccp" << -1 << "" << "";
        QTest::newRow("only names") << "--passes=instnamer,sroa" << "sroa" << -1 << "" << "";
        QTest::newRow("another pass, the same change") << "--passes=mem2reg" << "sroa" << -1 << "" << "";
        QTest::newRow("an idle step skipped") << "--passes=dce,sroa --skip 1" << "dce,sroa" << -1 << "" << "";
        QTest::newRow("one more change") << "--passes=sroa,dce,instcombine" << "sroa" << 3 << "run" << "f";
        QTest::newRow("other changes") << "--passes=dce,instcombine" << "sroa" << 2 << "both" << "f";
        QTest::newRow("skipped") << "--passes=sroa,instcombine,dce --skip 2" << "sroa,instcombine,dce" << 2
                                 << "baseline" << "f";
        QTest::newRow("disabled") << "--passes=sroa,instcombine,dce --disable instcombine"
                                  << "sroa,instcombine,dce" << 2 << "baseline" << "f";
        QTest::newRow("ends early") << "--passes=function(sroa)" << "function(sroa),function(instcombine)"
                                    << 2 << "baseline" << "f";
        QTest::newRow("no passes") << "--passes=" << "sroa" << 0 << "baseline" << "f g";
        QTest::newRow("against none") << "--passes=dce,sroa" << "" << 2 << "run" << "f g";
        QTest::newRow("parts and meets again")
            << "--passes=sroa,instcombine --skip 1" << "sroa,instcombine" << 1 << "baseline" << "";
        QTest::newRow("a function that keeps to it")
            << "--passes=sroa,instcombine --function g" << "sroa" << -1 << "" << "";
        QTest::newRow("a function's own") << "--passes=sroa --function g" << "dce" << 2 << "run" << "g";
        QTest::newRow("as far as a step") << "--passes=sroa --step 1" << "sroa" << 1 << "baseline" << "g";
    }

    void findsTheFirstDivergence() {
        QFETCH(QString, options);
        QFETCH(QString, against);
        QFETCH(int, step);
        const QJsonObject result =
            cliJson(QStringList{"compare", small(), "--against=" + against} + options.split(' '));
        QCOMPARE(result["error"], QJsonValue());
        QCOMPARE(result["first_divergence"], step < 0 ? QJsonValue() : QJsonValue(step));
        QTEST(result["divergence"]["cause"].toString(), "cause");
        QTEST(strings(result["functions"]).join(' '), "functions");
    }

    void bothPipelinesGetTheSameModule() {
        // At -O0 clang would mark every function optnone, and standard input can be read only once.
        const QString tour = source("resources/examples/tour.c");
        QJsonObject result =
            cliJson({"compare", tour, "--passes=module(default<O1>)", "--against=module(default<O0>)"});
        QVERIFY(result["first_divergence"].toInt() > 0);
        const Outcome piped = cli({"compare", "-", "--passes=sroa", "--against=dce", "--json"}, twoFunctions);
        QCOMPARE(strings(QJsonDocument::fromJson(piped.out)["functions"]), (QStringList{"f", "g"}));
    }

    void aFileIsItsStrippedBitcode() {
        const QString named = scratch("named.ll");
        const QString stripped = scratch("strïpped copy.bc");
        run(llvmTool("opt"), {unoptimised("stb_rect_pack.c", {"-O2", "-g"}), "-O2", "-S", "-o", named});
        const QByteArray bitcode = run(llvmTool("opt"), {named, "-o", "-"}).out;
        QCOMPARE(run(llvmTool("opt"), {"-discard-value-names", "-o", stripped}, bitcode).status, 0);
        QVERIFY(!cli({"show", stripped}).out.contains("%context"));
        const QJsonObject result = cliJson({"compare", named, stripped});
        QCOMPARE(result["functions"], QJsonValue(QJsonArray()));
        QCOMPARE(result["first_divergence"], QJsonValue());
        QCOMPARE(result["globals_differ"], QJsonValue(false));
        QCOMPARE(cli({"diff", named, stripped}).out, "No difference.\n");
    }

    void twoFilesRunNoPassesUnlessAsked() {
        const QString other =
            writeScratch("other.ll", QByteArray(twoFunctions).replace("mul i32 %v, 2", "shl i32 %v, 1"));
        QJsonObject result = cliJson({"compare", small(), other});
        QCOMPARE(strings(result["functions"]), QStringList{"f"});
        QCOMPARE(result["first_divergence"].toInt(-1), 0);
        result = cliJson({"compare", small(), other, "--passes=instcombine"});
        QCOMPARE(result["functions"], QJsonValue(QJsonArray()));
        QCOMPARE(strings(cliJson({"compare", "/dev/null", small()})["details"], "status"),
                 (QStringList{"added", "added"}));
        QCOMPARE(strings(cliJson({"compare", small(), "/dev/null"})["details"], "status"),
                 (QStringList{"removed", "removed"}));
    }

    void newSpirvIdsAreNoChange() {
        const QString shader = source("tests/cases/gpu/blur.comp");
        QJsonObject result = cliJson({"compare", shader, "--passes=-O --compact-ids", "--against=-O"});
        QCOMPARE(result["functions"], QJsonValue(QJsonArray()));
        QCOMPARE(result["globals_differ"], QJsonValue(false));
        QCOMPARE(result["first_divergence"], QJsonValue());
        result = cliJson({"compare", shader, "--passes=--inline-entry-points-exhaustive", "--against="});
        QCOMPARE(strings(result["functions"]), QStringList{"main"});
        result = cliJson({"compare", "/dev/null", shader, "--passes=-O"});
        QCOMPARE(strings(result["functions"]), QStringList{"main"});
    }

    void saysWhatIsWrong_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QString plugin = "--load-pass-plugin=" + built("lib/libfaulty-passes.so");
        QTest::newRow("nothing to compare with") << QStringList() << 2 << "--against";
        QTest::newRow("too much") << QStringList{small(), "--against=dce"} << 2 << "either";
        QTest::newRow("no such pass") << QStringList{"--against=gnv"} << 1 << "--against: ";
        QTest::newRow("no such file") << QStringList{"absent.ll"} << 1 << "absent.ll";
        QTest::newRow("no such function") << QStringList{"--against=dce", "--function=h"} << 1 << "'h'";
        QTest::newRow("the baseline crashes")
            << QStringList{"--against=segfault", plugin} << 3 << "--against: step 1";
        QTest::newRow("the run crashes")
            << QStringList{"--passes=segfault", "--against=dce", plugin} << 3 << "step 1";
    }

    void saysWhatIsWrong() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, message);
        const Outcome outcome = cli(QStringList{"compare", small(), "--json"} + arguments);
        QTEST(outcome.status, "status");
        QVERIFY2(QJsonDocument::fromJson(outcome.out)["error"].toString().contains(message), outcome.out);
    }

    void printsForPeople() {
        QCOMPARE(cli({"compare", small(), "--passes=sroa,instcombine", "--against=sroa"}).out,
                 "First divergence: step 2, in f\n"
                 "  instcombine made a change that the baseline did not\n\n"
                 "baseline  this run  function\n"
                 "       2         2  f  1 changed\n");
    }
};

QTEST_GUILESS_MAIN(CommandTest)
#include "compare.moc"
