/// What lower-allocations decides, says and refuses, from IR to IR.
#include "fixture.h"
#include "support/difference.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

/// In the text, `%a = new(PLACEMENT, ELEMENT, EXTENTS)` allocates the buffer "a", and `free %a` frees it.
QByteArray moduleOf(QString text) {
    static const QRegularExpression allocation(R"(%([a-d])(\d*) = new\((\d), ([^,)]+)([^)]*)\))");
    static const QRegularExpression free(R"(\bfree (%\w+))");
    text.replace(allocation, R"(%\1\2 = call ptr (ptr, i32, i64, i64, i1, ...) )"
                             R"(@irscope.allocate(ptr @\1, i32 \3, i64 \4, i64 4, i1 true\5))");
    text.replace(free, R"(call void @irscope.free(ptr \1))");
    for (const char *name : {"a", "b", "c", "d"})
        text += QString("\n@%1 = constant [2 x i8] c\"%1\\00\"").arg(name);
    return text.toUtf8() + R"(
        declare ptr @irscope.allocate(ptr, i32, i64, i64, i1, ...)
        declare ptr @irscope.adopt(ptr, ptr, ptr, i1)
        declare void @irscope.free(ptr)
        declare void @use(ptr)
    )";
}

QByteArray functionOf(const QString &body) {
    return moduleOf("define i32 @f(i32 %n, i64 %m, i1 %p, ptr %q) {\nentry:\n" + body + "\nret i32 0\n}");
}

} // namespace

class Lowering : public QObject {
    Q_OBJECT

private slots:
    void theFirstMatchingRowPlacesABuffer_data() {
        QTest::addColumn<QString>("request");
        QTest::addColumn<QString>("parameters");
        QTest::addColumn<QString>("buffer");
        const auto row = [](const char *request, const char *buffer, const char *parameters = "") {
            QTest::addRow("%s %s", request, parameters) << request << parameters << buffer;
        };
        row("1, 8", "register 8 0 -1");
        row("3, 4, i32 100000", "stack 400000 0 0");
        row("0, 4, i32 64, i64 64", "stack 16384 0 0");
        row("2, 1, i32 16384", "stack 16384 0 0");
        row("2, 1, i32 16385", "pseudostack 16385 12 0");
        row("2, 1, i32 %n", "pseudostack -1 12 0");
        row("0, 1, i32 16385", "heap 16385 12 -1");
        row("0, %m, i32 1", "heap -1 12 -1");
        row("1, 1, i32 1", "heap 1 12 -1");
        row("0, 4, i64 4611686018427387904, i64 8, i32 -1", "stack 0 0 0");
        row("0, 1, i32 2147483647", "heap 2147483647 12 -1");
        row("0, 1, i64 9223372036854775807", "heap 9223372036854775807 12 -1", "<large-buffers>");
        row("0, 1, i32 100", "stack 100 0 0", "<stack-limit=100>");
        row("0, 1, i32 101", "heap 101 12 -1", "<stack-limit=100>");
        row("4, 1, i32 100", "stack 100 0 0");
        row("4, 4, i64 4294967296", "heap 17179869184 0 -1");
        row("4, 4, i32 %n", "heap -1 0 -1");
    }

    void theFirstMatchingRowPlacesABuffer() {
        QFETCH(QString, request);
        QFETCH(QString, parameters);
        QFETCH(QString, buffer);
        const Outcome outcome =
            transform("lower-allocations" + parameters,
                      functionOf("%a = new(" + request + ")\ncall void @use(ptr %a)\nfree %a"));
        QCOMPARE(buffersOf(outcome.out), QStringList("a " + buffer));
        QCOMPARE(outcome.out.count("!irscope.begins"), 1);
        QCOMPARE(outcome.out.count("!irscope.ends"), 1);
        QCOMPARE(outcome.err.count("put 'a'"), 1);
        QVERIFY(!outcome.out.contains("@irscope.allocate") && !outcome.out.contains("div "));
    }

    void slotsFollowTheControlFlow_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        QTest::newRow("the smallest that fits") << R"(
            %a = new(0, 1, i32 300)  %b = new(0, 1, i32 200)  %c = new(0, 1, i32 50)
            free %a  free %b  free %c
            %d = new(0, 1, i32 100))" << "0121";
        QTest::newRow("none fits") << "%a = new(0, 1, i32 8)  free %a  %b = new(0, 1, i32 9)" << "01";
        QTest::newRow("kinds stay apart") << R"(
            %a = new(2, 1, i32 %n)  free %a  %b = new(0, 1, i32 9)  free %b  %c = new(2, 8, i64 %m))"
                                          << "010";
        QTest::newRow("two branches, never freed") << R"(
            br i1 %p, label %x, label %y
            x: %a = new(0, 1, i32 8)  br label %z
            y: %b = new(0, 1, i32 8)  br label %z
            z: %c = new(0, 1, i32 8))" << "001";
        QTest::newRow("freed on one branch") << R"(
            %a = new(0, 1, i32 8)  br i1 %p, label %x, label %z
            x: free %a  br label %z
            z: %b = new(0, 1, i32 8))" << "01";
        QTest::newRow("the free is earlier only in the text") << R"(
            %a = new(0, 1, i32 8)  br label %y
            x: free %a  br label %z
            y: %b = new(0, 1, i32 8)  free %b  br label %x
            z: %c = new(0, 1, i32 8))" << "010";
        QTest::newRow("a second free must not end the slot's next buffer") << R"(
            %a = new(0, 1, i32 8)  br i1 %p, label %x, label %z
            x: free %a  %b = new(0, 1, i32 8)  br label %z
            z: free %a)" << "01";
        QTest::newRow("an irreducible loop") << R"(
            %a = new(0, 1, i32 8)  br i1 %p, label %x, label %y
            x: %b = new(0, 1, i32 8)  free %b  br label %y
            y: %c = new(0, 1, i32 8)  free %c  br i1 %p, label %x, label %z
            z: %same = phi ptr [%a, %y]  free %same  %d = new(0, 1, i32 8))"
                                             << "0110";
        QTest::newRow("setjmp") << R"(
            call void @use(ptr null) returns_twice  %a = new(0, 1, i32 8)  free %a  %b = new(0, 1, i32 8))"
                                << "01";
    }

    void slotsFollowTheControlFlow() {
        QFETCH(QString, body);
        QFETCH(QString, expected);
        const Outcome outcome = transform("lower-allocations", functionOf(body));
        QString found;
        for (const QString &buffer : buffersOf(outcome.out))
            found += buffer.back();
        QVERIFY2(found == expected, qPrintable(found + "\n" + outcome.err));
    }

    void faultsAreErrorsThatNameTheFunction_data() {
        QTest::addColumn<QByteArray>("module");
        QTest::addColumn<QString>("message");
        const auto row = [](const char *name, const char *body, const char *message) {
            QTest::newRow(name) << functionOf(body) << message;
        };
        row("one name", "%a = new(0, 4, i32 2)  %a2 = new(1, 4)", "two live buffers are named 'a'");
        row("a loop",
            "br label %x  x: %a = new(0, 4, i32 2)  br i1 %p, label %x, label %y  y:", "can run again");
        row("an argument", "free %q", "%q is freed, but is not the result of");
        row("an offset", "%a = new(0, 4, i32 2)  %e = getelementptr i8, ptr %a, i32 1  free %e",
            "%e is freed");
        row("a load", "%e = load ptr, ptr %q  free %e", "run sroa first");
        row("twice", "%a = new(0, 4, i32 2)  free %a  free %a", "'a' is freed twice");
        row("2^31", "%a = new(1, 2, i32 1073741824)",
            "has 2147483648 bytes, which is over the limit of 2147483647");
        row("2^64", "%a = new(0, 4, i64 4611686018427387904)", "over the limit");
        row("registers", "%a = new(3, 4, i32 %n)",
            "asks for registers, but its size is known only at run time");
        row("a scalar", "%a = new(0, %m)", "is a scalar, but");
        row("placement", "%a = new(5, 4)", "needs a constant placement");
        row("extent", "%a = new(0, 4, i16 3)", "neither i32 nor i64");
        row("name", "call ptr @irscope.adopt(ptr %q, ptr %q, ptr @use, i1 true)", "constant string");
        row("deleter", "call ptr @irscope.adopt(ptr @a, ptr %q, ptr null, i1 true)", "without a function");
        row("type", "call void @irscope.free()", "must be called with the type void (ptr)");
        row("address", "call void @use(ptr @irscope.free)", "can only be called");
        row("bundle", "%a = new(4, 1, i32 %n) [\"irscope.original\"(i32 1)]",
            "not as raise-allocations makes it");
        QTest::newRow("a hook") << functionOf("%a = new(1, 4, i32 1)") + "@irscope_free = global i8 0"
                                << "@irscope_free must be a function of the type void (ptr)";
        QTest::newRow("funclets") << "target triple = \"x86_64-pc-windows-msvc\"\n" +
                                         functionOf("%a = new(1, 4, i32 1)  call void @use(ptr %a)")
                                  << "only landing pads";
    }

    void faultsAreErrorsThatNameTheFunction() {
        QFETCH(QByteArray, module);
        QFETCH(QString, message);
        const Outcome outcome = transform("lower-allocations", module);
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("lower-allocations: in @f: ") && QString(outcome.err).contains(message),
                 outcome.err);
    }

    void unusualFunctionsVerifyAndCompile_data() {
        QTest::addColumn<QByteArray>("module");
        QTest::addColumn<QString>("pattern");
        QTest::newRow("a name is used again")
            << functionOf("%a = new(1, 4, i32 2)  free %a  %a2 = new(1, 4, i32 2)")
            << "%a\\d+ = call ptr @irscope_malloc";
        QTest::newRow("dead code") << functionOf("ret i32 1  x: %a = new(1, 4, i32 2)  free %a  free %a")
                                   << "x: +; No predecessors!\n  ret i32 0";
        QTest::newRow("a late alloca stays static")
            << functionOf("%a = new(1, 4, i32 %n)  %late = alloca i32  call void @use(ptr %late)")
            << "entry:\n  %late = alloca";
        QTest::newRow("several returns")
            << functionOf("%a = new(1, 4, i32 2)  br i1 %p, label %x, label %y  x: ret i32 5  y:")
            << "phi i32 \\[ 5, %x \\], \\[ 0, %y \\]\n  call void @irscope_release";
        QTest::newRow("a shared slot is fenced")
            << functionOf("%a = new(0, 4, i32 2)  free %a  %b = new(0, 2, i32 2)")
            << "lifetime.end.*\n  fence syncscope\\(\"singlethread\"\\)";
        QTest::newRow("musttail") << moduleOf("define void @f(ptr %q) { %a = new(1, 4, i32 2)\n"
                                              "musttail call void @use(ptr %q)  ret void }")
                                  << "@irscope_release.*\n  musttail";
        QTest::newRow("an inferred range")
            << moduleOf("define range(i32 0, 1) i32 @f() { %a = new(1, 4, i32 2)\n"
                        "ret i32 0 }")
            << "define i32 @f";
        QTest::newRow("invoked markers") << moduleOf(R"(
            declare i32 @__gxx_personality_v0(...)
            define void @f() personality ptr @__gxx_personality_v0 {
              %a = invoke ptr @irscope.adopt(ptr @a, ptr @b, ptr @use, i1 true) to label %x unwind label %pad
            x: invoke void @irscope.free(ptr %a) to label %y unwind label %pad
            y: ret void
            pad: %e = landingpad {ptr, i32} cleanup
              resume {ptr, i32} %e
            })") << "@irscope_release\\(ptr %a.owner, ptr @use\\), !irscope.ends";
        QTest::newRow("the program's own allocator")
            << functionOf("%a = new(1, 4, i32 2)") + "define ptr @irscope_malloc(i64 %n) { ret ptr null }"
            << "define ptr @irscope_malloc";
        QTest::newRow("a hook that only the program names")
            << functionOf("call ptr @irscope.adopt(ptr @a, ptr %q, ptr @irscope_free, i1 true)") +
                   "declare void @irscope_free(ptr)"
            << "define weak void @irscope_free";
        QTest::newRow("aligned for AVX")
            << moduleOf("define void @f() \"target-features\"=\"+avx2\" { %a = new(0, 4, i32 8)  ret void }")
            << "alloca \\[32 x i8\\], align 32";
    }

    void unusualFunctionsVerifyAndCompile() {
        QFETCH(QByteArray, module);
        QFETCH(QString, pattern);
        const Outcome outcome = transform("lower-allocations", module, {"-mtriple=x86_64-linux-gnu"});
        QVERIFY2(QString(outcome.out).contains(QRegularExpression(pattern)), outcome.err + outcome.out);
        QCOMPARE(run(llvmTool("llc"), {"-o", "-"}, outcome.out).status, 0);
    }

    void sroaPromotesAScalar() {
        const Outcome outcome = transform("lower-allocations,function(sroa)",
                                          moduleOf("define float @f(float %x) { %a = new(0, 4)\n"
                                                   "store float %x, ptr %a  %y = load float, ptr %a\n"
                                                   "free %a  ret float %y }"));
        QVERIFY2(outcome.out.contains("ret float %x") && !outcome.out.contains("= alloca"), outcome.out);
    }

    /// LLVM's constant folder stands in for a processor that is not here.
    void a32BitTargetChecksSizesInFull_data() {
        QTest::addColumn<QString>("extents");
        QTest::addColumn<int>("result");
        QTest::newRow("small") << "i32 10, i64 10" << 212;
        QTest::newRow("the largest") << "i32 1, i64 1073741823" << static_cast<int>(2147483646U + 12);
        QTest::newRow("2^31") << "i32 1, i64 1073741824" << -5;
        QTest::newRow("wraps to 2 in 32 bits") << "i32 1, i64 4294967297" << -5;
        QTest::newRow("wraps to 0 in 64 bits") << "i32 2, i64 4611686018427387904" << -5;
        QTest::newRow("negative") << "i32 -1, i64 4611686018427387904" << 12;
    }

    void a32BitTargetChecksSizesInFull() {
        QFETCH(QString, extents);
        QFETCH(int, result);
        const QByteArray module = moduleOf(R"(
            define internal i32 @f(i32 %n, i64 %m) alwaysinline {
              %a = new(1, 2, i32 %n, i64 %m)
              %size = ptrtoint ptr %a to i32
              ret i32 %size
            }
            define ptr @irscope_malloc(i32 %size) { %block = inttoptr i32 %size to ptr  ret ptr %block }
            define void @irscope_free(ptr) { ret void }
            define i32 @main() { %result = call i32 @f()" +
                                           extents + ")  ret i32 %result }");
        const Outcome outcome =
            transform("lower-allocations<large-buffers>,default<O2>", module, {"-mtriple=i686-linux-gnu"});
        QVERIFY2(outcome.out.contains("ret i32 " + QByteArray::number(result) + "\n"),
                 outcome.err + outcome.out);
    }

    void theHeaderServesOtherTargets_data() {
        QTest::addColumn<QString>("triple");
        for (const char *triple : {"i686-linux-gnu", "armv7-linux-gnueabihf", "arm64-apple-macos",
                                   "riscv64-linux-gnu", "wasm32", "x86_64-pc-windows-msvc"})
            QTest::newRow(triple) << triple;
    }

    void theHeaderServesOtherTargets() {
        QFETCH(QString, triple);
        const Outcome outcome = transform(
            "function(sroa),lower-allocations",
            compileSource(readFile(source("resources/examples/image-pipeline.c")),
                          {"--target=" + triple, "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"}));
        QCOMPARE(buffersOf(outcome.out).size(), 8);
        const Outcome assembly = run(llvmTool("llc"), {"-o", "-"}, outcome.out);
        QVERIFY2(assembly.status == 0, assembly.err);
        QVERIFY(!QString(assembly.out).contains(QRegularExpression("div|__mulo|__sync")));
    }

    void newCodeHasSourceLocations() {
        const QByteArray module =
            compileSource(readFile(source("resources/examples/image-pipeline.c")), {"-g", "-fexceptions"});
        const Outcome outcome = transform("function(sroa),lower-allocations", module);
        QVERIFY2(outcome.err.contains("<stdin>:22:18: put 'grey' on the heap"), outcome.err);
        const QString text = outcome.out;
        const QString body = text.section("@find_edges(", 1).section("\n}", 0, 0);
        QVERIFY(body.contains("landingpad"));
        // Clang leaves some branches of its own without one.
        const QString before = transform("function(sroa)", module).out;
        const QRegularExpression code(" (call|br|ret|resume|icmp|to label) ");
        for (const QString &line : body.split('\n'))
            if (line.contains(code))
                QVERIFY2(line.contains("!dbg") || before.contains(line + '\n'), qPrintable(line));
        COMPARE_MODULES(transform("function(sroa),lower-allocations", module).out, outcome.out);
    }

    void aChangeIsReportedOnlyIfThereIsOne() {
        QVERIFY(invalidatesAnalyses("lower-allocations", functionOf("%a = new(0, 4)")));
        QVERIFY(!invalidatesAnalyses("lower-allocations", functionOf("")));
    }

    void cleanUpCodeGrowsLinearly() {
        const auto linesFor = [](int buffers) {
            QString body;
            QByteArray names;
            for (int i = 100; i < 100 + buffers; ++i) {
                body += QString("%x%1 = call ptr @irscope.adopt(ptr @n%1, ptr %q, ptr @use, i1 true)\n"
                                "call void @use(ptr %x%1)  br i1 %p, label %out%1, label %on%1\n"
                                "out%1: ret i32 %1\non%1:\n")
                            .arg(i);
                names += QString("@n%1 = constant [4 x i8] c\"%1\\00\"\n").arg(i).toUtf8();
            }
            return transform("lower-allocations", functionOf(body) + names).out.count('\n');
        };
        const qsizetype few = linesFor(100);
        QVERIFY(few > 1000 && linesFor(400) < 4 * few);
    }
};

QTEST_GUILESS_MAIN(Lowering)
#include "lowering.moc"
