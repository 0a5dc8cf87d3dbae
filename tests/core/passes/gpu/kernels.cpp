#include "fixture.h"
#include "pipeline/gpu_stages.h"
#include "support/passes_fixture.h"
#include "support/random_inputs.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

Launch launchOf(int buffers, bool floats, const QString &values) {
    Launch launch{.values = values.split(' ', Qt::SkipEmptyParts)};
    for (int binding = 0; binding < buffers; ++binding)
        launch.buffers << randomBuffer(binding, floats);
    return launch;
}

/// Exports the kernel inlined, with helpers kept and after default<O2>, and compares each with the processor.
void verifyEveryWay(const Export &plain, const Launch &launch, bool floats,
                    const QList<Export> &others = {}) {
    QStringList arguments;
    for (qsizetype binding = 0; binding < launch.buffers.size(); ++binding)
        arguments << QString("b[%1]").arg(binding);
    const QString invoke =
        "\nvoid invoke(ulong *b) { " + plain.kernel + "(" + (arguments + launch.values).join(", ") + "); }";
    const Buffers expected = runOnProcessor("#pragma clang diagnostic ignored \"-Wint-conversion\"\n" +
                                                plain.code + invoke.toUtf8(),
                                            "cl", launch);
    QVERIFY(expected != launch.buffers);
    QList<Export> ways = QList{plain, plain, plain} + others;
    ways[1].keepsHelpers = true;
    ways[2].front = "default<O2>";
    for (int index = 0; const Export &way : ways) {
        const QByteArray label = "way " + QByteArray::number(index++) + ": ";
        const Outcome module = exportForVulkan(way);
        QVERIFY2(module.status == 0, label + module.err);
        const QString wrong = difference(runOnVulkan(module.out, way.kernel, launch), expected, floats);
        QVERIFY2(wrong.isEmpty(), label + wrong.toUtf8());
    }
}

} // namespace

class Kernels : public QObject {
    Q_OBJECT

    const QByteArray ten_ = readFile(source("tests/cases/gpu/kernels.cl"));

private slots:
    void ordinaryKernelsAreRight_data() {
        QTest::addColumn<int>("buffers");
        QTest::addColumn<bool>("floats");
        QTest::addColumn<QString>("values");
        QTest::addColumn<int>("rows");
        QTest::newRow("saxpy") << 2 << true << "1.5f 13" << 1;
        QTest::newRow("stencil") << 2 << true << "13 5" << 6;
        QTest::newRow("reduce_sum") << 2 << false << "1000" << 1;
        QTest::newRow("histogram") << 2 << false << "1000" << 1;
        QTest::newRow("matmul") << 3 << true << "16" << 16;
        QTest::newRow("mandelbrot") << 1 << false << "16 0.1875f 12" << 10;
        QTest::newRow("shifted_difference") << 3 << true << "16" << 1;
        QTest::newRow("smooth") << 2 << true << "16" << 1;
        QTest::newRow("apply_op") << 2 << false << "7" << 1;
        QTest::newRow("shade") << 2 << true << "0.7f" << 1;
    }

    void ordinaryKernelsAreRight() {
        QFETCH(int, buffers);
        QFETCH(bool, floats);
        QFETCH(QString, values);
        QFETCH(int, rows);
        const QString kernel = QTest::currentDataTag();
        Launch launch = launchOf(buffers, floats, values);
        launch.groups[1] = rows;
        launch.localSize = kernel == "reduce_sum" ? 64 : 1;
        for (int at = 0; kernel == "apply_op" && at < 64; ++at)
            launch.buffers[0][at] = char(at % 4 ? 0 : at / 4 % 6);
        verifyEveryWay({ten_, "cl", kernel}, launch, floats,
                       {{.code = ten_, .kernel = kernel, .vulkanMinor = 1, .flags = {"-O0", "-g"}}});
    }

    void helpersAreKept() {
        const Outcome module = exportForVulkan({.code = ten_, .kernel = "smooth", .keepsHelpers = true});
        QCOMPARE(run("spirv-dis", {"-"}, module.out).out.count("OpFunctionEnd"), 4);
    }

    void awkwardFormsAreRight_data() {
        QTest::addColumn<bool>("floats");
        const QRegularExpression heads(R"(^(?:KERNEL\(|kernel void )(\w+))",
                                       QRegularExpression::MultilineOption);
        for (const auto &match : heads.globalMatch(readFile(source("tests/cases/gpu/forms.cl"))))
            QTest::newRow(qPrintable(match.captured(1))) << match.captured(1).startsWith("real_");
    }

    void awkwardFormsAreRight() {
        QFETCH(bool, floats);
        verifyEveryWay({readFile(source("tests/cases/gpu/forms.cl")), "cl", QTest::currentDataTag()},
                       launchOf(3, floats, "5"), floats);
    }

    void randomGraphsAreRight_data() {
        QTest::addColumn<int>("seed");
        const int asked = qEnvironmentVariableIntValue("IRSCOPE_RANDOM_GRAPHS");
        for (int seed = 0; seed < (asked ? asked : 12); ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void randomGraphsAreRight() {
        QFETCH(int, seed);
        const Export what{.code = randomGotoKernel(seed), .front = seed % 2 ? "default<O2>" : ""};
        const Outcome module = exportForVulkan(what);
        QVERIFY2(module.status == 0, module.err);
        if (!hasNewerDriver())
            QSKIP("valid, but running it needs the lavapipe that packaging/test-drivers installs");
        const Launch launch = launchOf(2, false, "");
        const Buffers expected =
            runOnProcessor(what.code + "void invoke(global uint **b) { k(b[0], b[1]); }", "cl", launch);
        QCOMPARE(difference(runOnVulkan(module.out, "k", launch), expected, false), "");
    }

    void randomPointersAreRight_data() {
        QTest::addColumn<int>("seed");
        const int asked = qEnvironmentVariableIntValue("IRSCOPE_RANDOM_POINTERS");
        for (int seed = 0; seed < (asked ? asked : 3); ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void randomPointersAreRight() {
        QFETCH(int, seed);
        verifyEveryWay({.code = randomPointerKernel(seed), .flags = {"-O2", "-fno-strict-aliasing"}},
                       launchOf(4, false, "5"), false);
    }

    void theRestIsRefusedByLine_data() {
        QTest::addColumn<QString>("body");
        QTest::newRow("no recursion") << "*a = fib(n);";
        QTest::newRow("has no linker") << "*a = elsewhere(n);";
        QTest::newRow("pointer from a number") << "*a = *(global int *)(size_t)n;";
        QTest::newRow("pointer in memory") << "global int *rows[40] = {a, a + 4, a + 9}; *rows[n] = 1;";
        QTest::newRow("only atomics supported") << "__sync_fetch_and_nand(a, n);";
        QTest::newRow("not known to work") << "*a = __builtin_readcyclecounter();";
    }

    void theRestIsRefusedByLine() {
        QFETCH(QString, body);
        const Outcome outcome = exportForVulkan(
            {.code = "int elsewhere(int); int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } "
                     "kernel void k(global int *a, int n) { " +
                     body.toUtf8() + " }"});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(
            QString(outcome.err)
                .contains(QRegularExpression(R"(:1:\d+: .*`.*`: .*)" + QString(QTest::currentDataTag()))),
            outcome.err);
    }

    void modulesAreValidForOpenCl_data() {
        QTest::addColumn<QByteArray>("module");
        QTest::addColumn<QString>("front");
        QTest::newRow("ten kernels") << compileOpenCl(ten_) << "";
        QTest::newRow("ten kernels, optimised") << compileOpenCl(ten_) << "default<O2>,";
        QTest::newRow("five lanes") << readFile(source("tests/cases/inputs/spirv64-export-invalid.ll")) << "";
    }

    void modulesAreValidForOpenCl() {
        QFETCH(QByteArray, module);
        QFETCH(QString, front);
        Outcome step = opt(front + QString::fromUtf8(gpu_stages::openCl), module);
        QVERIFY2(step.status == 0, step.err);
        step = run(llvmTool("llc"), {"-O0", "-filetype=obj"}, step.out);
        QVERIFY2(step.status == 0, step.err);
        step = run("spirv-val", {"-"}, step.out);
        QVERIFY2(step.status == 0, step.err);
    }
};

QTEST_GUILESS_MAIN(Kernels)
#include "kernels.moc"
