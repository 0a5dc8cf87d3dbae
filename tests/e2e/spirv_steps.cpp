/// Stepping through spirv-opt on the command line.
#include "support/difference.h"
#include "support/spirv_fixture.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

QString passesInHeaderOf(const QString &path) {
    return "--passes=" + QRegularExpression("; Passes: (.*)").match(readFile(path)).captured(1);
}

/// Each as "FROM>TO LABEL", with blocks numbered from 0 in their order.
QStringList edgesOf(const QJsonObject &graph) {
    const QStringList ids = strings(graph["nodes"], "id");
    const QStringList from = strings(graph["edges"], "from");
    const QStringList to = strings(graph["edges"], "to");
    const QStringList labels = strings(graph["edges"], "label");
    QStringList edges;
    for (qsizetype i = 0; i < from.size(); ++i)
        edges
            << QString("%1>%2 %3").arg(ids.indexOf(from[i])).arg(ids.indexOf(to[i])).arg(labels[i]).trimmed();
    return edges;
}

QJsonObject graphOf(const QString &name) {
    return cliJson({"graph", caseFile(name), passesInHeaderOf(caseFile(name)), "--function", "main"});
}

} // namespace

class Steps : public QObject {
    Q_OBJECT

private slots:
    void theLastStepIsSpirvOptsOutput_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("flags");
        for (const char *name : {"blur.comp", "light.frag", "bindings-used-indirectly.spvasm"})
            for (const char *flags : {"-O", "-Os", "--legalize-hlsl", "--preserve-bindings -O --compact-ids"})
                QTest::addRow("%s %s", name, flags) << name << flags;
        QTest::newRow("values") << "light.frag"
                                << "--scalar-replacement=2 --loop-unroll-partial 2 --target-env=vulkan1.3";
    }

    void theLastStepIsSpirvOptsOutput() {
        QFETCH(QString, name);
        QFETCH(QString, flags);
        QCOMPARE(exported({caseFile(name), "--passes=" + flags}),
                 spirvOpt(binaryOf(caseFile(name)), flags.split(' ')));
    }

    void anyStepCanBeExported() {
        const QStringList flags = {"--merge-return", "--inline-entry-points-exhaustive", "--ssa-rewrite"};
        const QByteArray input = binaryOf(caseFile("blur.comp"));
        for (int step = 0; step <= flags.size(); ++step) {
            const QStringList arguments = {caseFile("blur.comp"), "--passes=" + flags.join(' '), "--step",
                                           QString::number(step)};
            const QByteArray expected = step == 0 ? input : spirvOpt(input, flags.first(step));
            COMPARE_MODULES(exported(arguments), expected);
            QCOMPARE(exported(arguments, "spvasm"), khronos("spirv-dis", {"-"}, expected));
        }
        QCOMPARE(cli({"export", caseFile("blur.comp"), "--step", "999", "-o", scratch("a.spv")}).status, 1);
        QCOMPARE(cli({"export", caseFile("blur.comp"), "-o", scratch("a.ll")}).status, 1);
    }

    void disablingAndSkippingLeavePassesOut() {
        const QStringList arguments = {caseFile("blur.comp"),
                                       "--passes=--ssa-rewrite --merge-return --ssa-rewrite"};
        const QByteArray input = binaryOf(caseFile("blur.comp"));
        QCOMPARE(exported(arguments + QStringList{"--disable", "ssa-rewrite"}),
                 spirvOpt(input, {"--merge-return"}));
        const QStringList skipping = arguments + QStringList{"--skip", "1"};
        QCOMPARE(exported(skipping), spirvOpt(input, {"--merge-return", "--ssa-rewrite"}));
        QCOMPARE(strings(cliJson(QStringList{"steps"} + skipping)["steps"], "status"),
                 QStringList({"skipped", "changed", "changed"}));
    }

    void aBadFlagIsRefused_data() {
        QTest::addColumn<QString>("option");
        QTest::addColumn<QString>("message");
        QTest::newRow("misspelt") << "--passes=-O --merge-block"
                                  << "column 4: .*Did you mean '--merge-blocks'";
        QTest::newRow("misspelt option")
            << "--passes=--preserve-binding" << "Did you mean '--preserve-bindings'";
        QTest::newRow("LLVM's") << "--passes=default<O2>" << "is not a flag of spirv-opt";
        QTest::newRow("value") << "--passes=--scalar-replacement=many" << "scalar-replacement";
        QTest::newRow("environment") << "--passes=--target-env=metal" << "does not take the value 'metal'";
        QTest::newRow("quote") << "--passes=--convert-to-sampled-image '0:1" << "column 28: this quote";
        QTest::newRow("disabled") << "--disable=cpp" << "Did you mean 'ccp'";
    }

    void aBadFlagIsRefused() {
        QFETCH(QString, option);
        QFETCH(QString, message);
        const Outcome outcome = cli({"steps", caseFile("switch-64-bit.spvasm"), option});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(QString(outcome.err).contains(QRegularExpression(message)), outcome.err);
    }

    void aFailingPassShowsItsMessageAndKeepsTheEarlierSteps() {
        const QString path = caseFile("descriptor-split-refused.spvasm");
        const Outcome oracle =
            run("spirv-opt", {"--descriptor-scalar-replacement", "-", "-o", "-"}, binaryOf(path));
        if (oracle.status == 0)
            QSKIP("this SPIRV-Tools splits an array that an entry point lists");
        const QString passes = "--passes=--merge-blocks --descriptor-scalar-replacement --ccp";
        const QJsonObject result = cliJson({"steps", path, passes});
        QCOMPARE(strings(result["steps"], "status"), QStringList({"unchanged", "failed"}));
        QVERIFY(result["error"].toString().contains("Variable cannot be replaced: invalid instruction"));
        const Outcome shown = cli({"show", path, passes, "--function", "main"});
        QCOMPARE(shown.status, 3);
        QVERIFY(shown.out.contains("%layers"));
    }

    void theFirstInvalidStepIsFlagged() {
        const QStringList flags = {"--strip-nonsemantic", "--convert-relaxed-to-half"};
        const QString path = scratch("old.spv");
        khronos("glslangValidator", {"-V", caseFile("light.frag"), "-o", path});
        const Outcome oracle = run("spirv-val", {"-"}, spirvOpt(readFile(path), flags));
        if (oracle.status == 0)
            QSKIP("this SPIRV-Tools converts the shader correctly");
        const QString passes = "--passes=" + flags.join(' ') + " --ccp";
        const QJsonObject goneOn = cliJson({"steps", path, passes});
        QVERIFY(!goneOn["steps"][0]["invalid"].isString());
        QVERIFY(goneOn["steps"][1]["invalid"].isString());
        QVERIFY(goneOn["error"].isString());
        const QJsonObject result = cliJson({"steps", path, passes, "--verify-each"});
        QCOMPARE(strings(result["steps"], "status"), QStringList({"unchanged", "failed"}));
        QVERIFY(result["error"].toString().contains(QString(oracle.err).section(": ", 2).trimmed()));
        QCOMPARE(cli({"export", path, passes, "-o", scratch("invalid.spv")}).status, 3);
        QVERIFY(!QFile::exists(scratch("invalid.spv")));
    }

    void casesChangeWhatTheirHeadersSay_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("statuses");
        QTest::newRow("collide") << "bindings-collide-after-split" << QStringList{"changed"};
        QTest::newRow("indirect") << "bindings-used-indirectly" << QStringList{"unchanged"};
        QTest::newRow("vanish") << "bindings-vanish-when-dead" << QStringList{"changed", "changed"};
        QTest::newRow("switch") << "switch-64-bit" << QStringList{"unchanged"};
        QTest::newRow("kill") << "terminate-invocation-and-kill" << QStringList{"unchanged"};
    }

    void casesChangeWhatTheirHeadersSay() {
        QFETCH(QString, name);
        QFETCH(QStringList, statuses);
        const QString path = caseFile(name + ".spvasm");
        const QJsonObject result = cliJson({"steps", path, passesInHeaderOf(path)});
        QCOMPARE(strings(result["steps"], "status"), statuses);
        QVERIFY(result["error"].isNull());
    }

    void aVariableGoesWithItsNameAndDecorations() {
        const QString path = caseFile("bindings-vanish-when-dead.spvasm");
        QCOMPARE(strings(cliJson({"diff", path, passesInHeaderOf(path), "--step", "1"})["other"], "before"),
                 QStringList({"%never_touched = OpVariable %_ptr_StorageBuffer__struct_5 StorageBuffer",
                              "OpName %never_touched \"never_touched\"",
                              "OpDecorate %never_touched DescriptorSet 0",
                              "OpDecorate %never_touched Binding 1"}));
        QVERIFY(!cli({"show", path, passesInHeaderOf(path)}).out.contains("read_and_dropped"));
        const QByteArray kept = cli({"show", path, passesInHeaderOf(path) + " --preserve-bindings"}).out;
        QVERIFY(kept.contains("read_and_dropped") && !kept.contains("never_touched"));
    }

    void aSwitchHasAnEdgeForEachCase() {
        const QJsonObject graph = graphOf("switch-64-bit.spvasm");
        QCOMPARE(edgesOf(graph), QStringList({"0>3 default", "0>1 1", "0>2 4294967297",
                                              "0>2 18446744073709551615", "1>3", "2>3"}));
        QCOMPARE(strings(graph["nodes"], "note"),
                 QStringList({"", "", "", "merge of " + strings(graph["nodes"], "name")[0]}));
    }

    void killingEndsABlock() {
        const QJsonObject graph = graphOf("terminate-invocation-and-kill.spvasm");
        QCOMPARE(graph["nodes"].toArray().size(), 5);
        QCOMPARE(edgesOf(graph), QStringList({"0>1 T", "0>2 F", "2>3 T", "2>4 F"}));
    }

    void aLoopsContinueTargetIsMarked() {
        const QByteArray text = khronos("spirv-dis", {"-"}, binaryOf(caseFile("blur.comp")));
        const QRegularExpressionMatch loop = QRegularExpression("OpLoopMerge %(\\w+) %(\\w+)").match(text);
        const QJsonValue nodes =
            cliJson({"graph", caseFile("blur.comp"), "--passes=", "--function", "main"})["nodes"];
        const QStringList names = strings(nodes, "name");
        QVERIFY(strings(nodes, "note").value(names.indexOf(loop.captured(1))).startsWith("merge of "));
        QVERIFY(strings(nodes, "note").value(names.indexOf(loop.captured(2))).startsWith("continue of "));
    }

    void renumberingIsNotAChange() {
        const QStringList arguments = {
            caseFile("light.frag"), "--passes=--ssa-rewrite --eliminate-dead-code-aggressive --compact-ids"};
        QCOMPARE(strings(cliJson(QStringList{"steps"} + arguments)["steps"], "status").value(2), "changed");
        const QJsonObject diff = cliJson(QStringList{"diff", "--step", "3"} + arguments);
        QCOMPARE(diff["parts"], QJsonValue(QJsonArray()));
    }

    void aStoreWithANewOperandIsChangedNotReplaced() {
        const QString path = writeScratch("copy.frag", "#version 450\nlayout(location = 0) in float a;\n"
                                                       "layout(location = 0) out float b;\n"
                                                       "void main() { float t = a; b = t; }\n");
        const QJsonObject diff = cliJson({"diff", path, "--passes=--eliminate-local-single-block"});
        QCOMPARE(diff["added"].toArray().size(), 0);
        QCOMPARE(diff["removed"].toArray().size(), 1);
        QCOMPARE(strings(diff["changed"], "after").size(), 1);
        QVERIFY(strings(diff["changed"], "after")[0].startsWith("OpStore %b "));
    }
};

QTEST_GUILESS_MAIN(Steps)
#include "spirv_steps.moc"
