#include "fixture.h"

#include <QRegularExpression>
#include <QTest>

#include <random>

using namespace irscope::test;

namespace {

/// Reads the types off the text, without the pass's own notion of them.
QString firstIllegalType(const QByteArray &module, bool isVulkan) {
    const QString lengths = isVulkan ? "2|3|4" : "2|3|4|8|16";
    return QRegularExpression("<(?!(" + lengths + R"() x)\d+ x \w+>|\bi(?!(1|8|16|32|64)\b)\d+\b)")
        .match(module)
        .captured();
}

/// A program that does one of everything to vectors of a random type, and writes out all results.
QByteArray randomProgram(unsigned seed) {
    std::mt19937 random(seed);
    const auto pick = [&](const auto &list) { return list[random() % std::size(list)]; };
    const int lanes = pick(std::array{1, 3, 5, 6, 7, 8, 12, 16, 24, 32});
    const bool isReal = seed % 4 == 0;
    const int bits =
        isReal ? pick(std::array{32, 64}) : pick(std::array{1, 3, 8, 8, 16, 24, 32, 32, 33, 64, 96});
    QString text = R"(
@in = global [1024 x i8] c"$BYTES", align 64
@out = global [8192 x i8] zeroinitializer, align 64
declare i64 @write(i32, ptr, i64)
define internal $V @mix($V %a, $V %b, i32 %i) alwaysinline {
  %c = $CMP $V %a, %b
  %d = $OP $V %a, %b
  %s = select <$N x i1> %c, $V %d, $V %b
  %e = extractelement $V %a, i32 %i
  %r = insertelement $V %s, $E %e, i32 $LANE
  %mask = bitcast <$N x i1> %c to i$N
  %wide = zext i$N %mask to i64
  store i64 %wide, ptr getelementptr (i8, ptr @out, i32 8)
  ret $V %r
}
define i32 @main() {
entry:
  %a = load $V, ptr @in, align 1
  %b = load $V, ptr getelementptr (i8, ptr @in, i32 512), align 1
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi $V [%a, %entry], [%turned, %loop]
  %mixed = call $V @mix($V %v, $V %b, i32 %i)
  %turned = shufflevector $V %mixed, $V %a, <$N x i32> <$MASK>
  %only = load $V, ptr getelementptr (i8, ptr @in, i32 64), align 1
  %lane = extractelement $V %only, i32 %i
  %bits = bitcast $E %lane to i$B
  %low = $RESIZE i$B %bits to i40
  %slot = getelementptr i64, ptr getelementptr (i8, ptr @out, i32 4096), i32 %i
  store i40 %low, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, $N
  br i1 %more, label %loop, label %done
done:
  %sum = call $E @llvm.vector.reduce.$REDUCE($V %turned)
  %sumBits = bitcast $E %sum to i$B
  %sumWide = sext i$B %sumBits to i128
  store i128 %sumWide, ptr getelementptr (i8, ptr @out, i32 16)
  %asIntegers = bitcast $V %turned to <$N x i$B>
  %all = zext <$N x i$B> %asIntegers to <$N x i128>
  store <$N x i128> %all, ptr getelementptr (i8, ptr @out, i32 64), align 1
  call i64 @write(i32 1, ptr @out, i64 8192)
  ret i32 0
})";
    // lli misreads some vectors whose lanes are not whole bytes, so packedLanesAreRead covers their loads.
    if (bits % 8 != 0)
        text.replace(QRegularExpression(R"((%\w+) = load \$V(.*))"),
                     "\\1.wide = load <$N x i64>\\2\n  \\1 = trunc <$N x i64> \\1.wide to $V");
    QString bytes;
    // Without the highest bit of an exponent no float is a NaN, whose payload may differ.
    for (int at = 0; at < 1024; ++at)
        bytes += QString::asprintf("\\%02X", unsigned(random() & (isReal ? 0xbf : 0xff)));
    QStringList mask;
    for (int lane = 0; lane < lanes; ++lane)
        mask << "i32 " + QString::number(random() % (2UL * lanes));
    text.replace("$CMP", isReal ? "fcmp olt" : pick(std::array{"icmp slt", "icmp uge", "icmp ne"}));
    text.replace("$OP", isReal ? "fsub" : pick(std::array{"add", "sub", "mul", "xor"}));
    text.replace("$REDUCE", isReal ? "fmax" : pick(std::array{"add", "smin", "umax"}));
    text.replace("$RESIZE", bits < 40 ? "sext" : "trunc").replace("$MASK", mask.join(", "));
    text.replace("$LANE", QString::number(random() % lanes)).replace("$V", "<$N x $E>");
    text.replace("$E", !isReal ? "i$B" : bits == 32 ? "float" : "double").replace("$BYTES", bytes);
    return text.replace("$N", QString::number(lanes)).replace("$B", QString::number(bits)).toUtf8();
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
        const QByteArray program = randomProgram(seed);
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
