#include "support/passes_fixture.h"
#include "support/random_inputs.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

/// Reads the types off the text, without the pass's own notion of them.
QString firstIllegalType(const QByteArray &module, bool isVulkan) {
    const QString lengths = isVulkan ? "2|3|4" : "2|3|4|8|16";
    return QRegularExpression("<(?!(" + lengths + R"() x)\d+ x \w+>|\bi(?!(1|8|16|32|64)\b)\d+\b)")
        .match(module)
        .captured();
}

} // namespace

class LegalizeVectors : public QObject {
    Q_OBJECT

private slots:
    void resultsAreKept_data() {
        QTest::addColumn<int>("seed");
        const int asked = qEnvironmentVariableIntValue("IRSCOPE_RANDOM_VECTORS");
        for (int seed = 0; seed < (asked ? asked : 40); ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void resultsAreKept() {
        QFETCH(int, seed);
        const QByteArray program = randomVectorProgram(seed);
        const bool isVulkan = seed % 3 == 0;
        const QString pass = isVulkan ? "legalize-vectors<vulkan>" : "legalize-vectors";
        const Outcome after = opt(pass, program);
        QVERIFY2(after.status == 0, after.err.right(600));
        QCOMPARE(firstIllegalType(after.out, isVulkan), "");
        QVERIFY(!reportsChange(pass, after.out));
        // lli garbles a vector such as <24 x i33> that crosses a call, so the original runs inlined.
        const Outcome expected = run(llvmTool("lli"), {"-O0"}, opt("always-inline", program).out);
        QVERIFY2(expected.out.size() == 8192, expected.err);
        QCOMPARE(run(llvmTool("lli"), {"-O0"}, after.out).out, expected.out);
    }

    void packedLanesAreRead() {
        // Five lanes of three bits, lowest first, are five octal digits.
        for (int lane = 0; lane < 5; ++lane) {
            const QString program = QString(R"(@in = global i16 %1
                define i32 @main() {
                  %v = load <5 x i3>, ptr @in, align 2
                  %e = extractelement <5 x i3> %v, i32 %2
                  %r = zext i3 %e to i32
                  ret i32 %r
                })")
                                        .arg(076543)
                                        .arg(lane);
            QCOMPARE(run(llvmTool("lli"), {}, opt("legalize-vectors", program.toUtf8()).out).status,
                     3 + lane);
        }
    }

    void extractionReadsTheSource_data() {
        QTest::addColumn<QString>("layout");
        QTest::addColumn<int>("lane");
        QTest::addColumn<bool>("shifts");
        QTest::newRow("high half") << "e" << 5 << true;
        QTest::newRow("low half") << "e" << 4 << false;
        QTest::newRow("big-endian") << "E" << 4 << true;
    }

    void extractionReadsTheSource() {
        QFETCH(QString, layout);
        QFETCH(int, lane);
        QFETCH(bool, shifts);
        const QByteArray module = QString(R"(target datalayout = "%1"
            define i32 @f(<3 x i64> %v) {
              %w = bitcast <3 x i64> %v to <6 x i32>
              %e = extractelement <6 x i32> %w, i32 %2
              ret i32 %e
            })")
                                      .arg(layout)
                                      .arg(lane)
                                      .toUtf8();
        const QByteArray out = opt("legalize-vectors", module).out;
        QVERIFY2(out.contains("extractelement <3 x i64> %v, i32 2") && !out.contains("bitcast"), out);
        QCOMPARE(out.contains("lshr i64"), shifts);
        QVERIFY(!reportsChange("legalize-vectors<any-length>", module));
    }

    void aVolatileLoadStaysOneLoad() {
        const QByteArray out = opt("legalize-vectors", R"(define ptr @f(ptr addrspace(1) %p, i32 %i) {
              %v = load volatile <6 x float>, ptr addrspace(1) %p, align 4
              %a = extractelement <6 x float> %v, i32 %i
              %b = extractelement <6 x float> %v, i32 1
              call void @use(float %a, float %b)
              ret ptr null
            }
            declare void @use(float, float))")
                                   .out;
        QCOMPARE(out.count("load"), 1);
        QVERIFY2(out.contains("load volatile <3 x i64>, ptr addrspace(1) %p, align 4"), out);
    }

    void refusalsNameTheCause_data() {
        QTest::addColumn<QString>("module");
        QTest::newRow("signature") << "define void @f(<5 x i32> %v) { ret void }";
        QTest::newRow("`call void @g")
            << "declare void @g(i24)\ndefine void @f() { call void @g(i24 1) ret void }";
        QTest::newRow("`store volatile")
            << "define void @f(ptr %p) { store volatile <5 x i32> zeroinitializer, ptr %p ret void }";
        QTest::newRow("udiv i128") << "define void @f(ptr %p) { %v = load i128, ptr %p %q = udiv i128 %v, 7 "
                                      "store i128 %q, ptr %p ret void }";
    }

    void refusalsNameTheCause() {
        QFETCH(QString, module);
        const Outcome outcome = opt("legalize-vectors", module.toUtf8());
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("in @f") && outcome.err.contains(QTest::currentDataTag()), outcome.err);
    }
};

QTEST_GUILESS_MAIN(LegalizeVectors)
#include "legalize_vectors.moc"
