/// Spellings that changed between versions of LLVM read alike, and all else stays different.
#include "analysis/diff/spelling.h"

#include <QRandomGenerator>
#include <QTest>

using namespace irscope;

namespace {

std::uint64_t hashOf(const QString &text) {
    return neutralOf(Line{.text = text.toStdString()}).hash;
}

QString randomType(QRandomGenerator &random, int depth) {
    const auto inner = [&] { return randomType(random, depth - 1); };
    switch (random.bounded(depth == 0 ? 3 : 8)) {
    case 0:
        return "i32";
    case 1:
        return "%struct.a";
    case 2:
        return R"x(%"class.b<int *, (c)>")x";
    case 3:
        return "[4 x " + inner() + ']';
    case 4:
        return "<{ " + inner() + ", " + inner() + " }>";
    case 5:
        return inner() + " (" + inner() + ", ...)*";
    case 6:
        return inner() + " addrspace(3)*";
    default:
        return inner() + '*';
    }
}

} // namespace

class Spellings : public QObject {
    Q_OBJECT

private slots:
    void pairs_data() {
        QTest::addColumn<QString>("old");
        QTest::addColumn<QString>("now");
        QTest::addColumn<bool>("isSame");
        const auto row = [](const char *old, const char *now, bool isSame) {
            QTest::newRow(now) << old << now << isSame;
        };
        row("call void @0(i8* nocapture %0)", "call void @0(ptr captures(none) initializes((0, 4)) %0)",
            true);
        row("%0 = or i32 %0, 1", "%0 = or disjoint i32 %0, 1", true);
        row("%0 = trunc i64 %0 to i32", "%0 = trunc nuw nsw i64 %0 to i32", true);
        row("%0 = getelementptr inbounds i8, i8* %0, i64 1",
            "%0 = getelementptr inbounds nuw i8, ptr %0, i64 1", true);
        row("%0 = add <2 x i32> %0, <i32 1, i32 1>", "%0 = add <2 x i32> %0, splat (i32 1)", true);
        row("ret <2 x float> <float -1.0e+00, float -1.0e+00>", "ret <2 x float> splat (float -1.0e+00)",
            true);
        row("call void @0(i8* getelementptr inbounds ([4 x i8], [4 x i8]* @0, i64 0, i64 0))",
            "call void @0(ptr @0)", true);
        row("call void @llvm.lifetime.end.p0(i64 4, ptr %0)", "call void @llvm.lifetime.end.p0(ptr %0)",
            true);
        row("store i8 0, i8* %0, align 1, !tbaa !0", "store i8 0, ptr %0, align 1", true);
        row("%0 = add i32 %0, 1", "%0 = add nsw i32 %0, 1", false);
        row("%0 = add <2 x i32> %0, <i32 1, i32 2>", "%0 = add <2 x i32> %0, splat (i32 1) ", false);
        row("call void @0(i8* %0)", "call void @0(ptr noalias %0)", false);
        row("call void @0(i8* %0)", "call void @0(ptr addrspace(1) %0)", false);
        row("call void @0(i8* getelementptr ([4 x i8], [4 x i8]* @0, i64 0, i64 1))", "call void @0(ptr @0) ",
            false);
    }
    void pairs() {
        QFETCH(QString, old);
        QFETCH(QString, now);
        QFETCH(bool, isSame);
        QCOMPARE(hashOf(old) == hashOf(now), isSame);
    }

    void aPointerToAnyTypeIsAPointer() {
        QRandomGenerator random(1);
        for (int round = 0; round < 500; ++round) {
            const QString text = "store i1 true, " + randomType(random, 4);
            QVERIFY2(hashOf(text + "* %0") == hashOf("store i1 true, ptr %0"), qPrintable(text));
            QVERIFY2(hashOf(text + " addrspace(1)* %0") == hashOf("store i1 true, ptr addrspace(1) %0"),
                     qPrintable(text));
        }
    }
};

QTEST_GUILESS_MAIN(Spellings)
#include "spelling.moc"
