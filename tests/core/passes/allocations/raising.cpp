/// What raise-allocations takes and leaves, and that programs compute the same after both passes.
#include "fixture.h"
#include "pipeline/presets.h"
#include "support/difference.h"

#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr const char *prelude = R"(
    #include <setjmp.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    void *halide_malloc(void *context, size_t size);
    void halide_free(void *context, void *block);
    void unknown(void *);
    void borrows(__attribute__((noescape)) void *);
    void *global;
    static void fill(char *p, int n) { for (int i = 0; i < n; ++i) p[i] = i; }
)";

QString preset() {
    for (const Preset &one : presetsFor(Language::Llvm))
        if (one.text.find("raise-allocations") != std::string_view::npos)
            return QString::fromUtf8(one.text);
    qFatal("no preset raises allocations");
}

} // namespace

class Raising : public QObject {
    Q_OBJECT

private slots:
    void smallBuffersMoveToTheStackAndShareSlots() {
        const QByteArray module = compileSource(QByteArray(prelude) + R"(
            int f(int n) {
                char *first = malloc(100);
                if (!first)
                    return -1;
                fill(first, 100);
                int sum = *strchr(strcpy(first, "abc"), 'a' + n);
                printf("%%%-*.3s %d", n, first, sscanf("x", "%s", first));
                free(first);
                for (int i = 0; i < n; ++i) {
                    char *second = malloc(64), *varying = malloc(n), *large = malloc(16385);
                    fill(i % 2 ? second : varying, n);
                    if (second[i] == 9)
                        return 9;
                    free(large), free(varying), free(second);
                }
                return sum;
            })",
                                                {"-g"});
        const Outcome outcome = transform(preset(), module);
        QVERIFY2(outcome.err.contains("the buffer 'second': this function frees it"), outcome.err);
        QCOMPARE(buffersOf(outcome.out), QStringList({"first stack 100 0 0", "large heap 16385 0 -1",
                                                      "second stack 64 0 0", "varying heap -1 0 -1"}));
        QCOMPARE(outcome.out.count("call noalias ptr @malloc(i64 noundef"), 2);
        QVERIFY(!outcome.out.contains("irscope_"));
    }

    void othersAreLeftAloneWithTheReason_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QByteArray>("reason");
        const auto row = [](const char *name, const QByteArray &body, const QByteArray &reason) {
            QTest::newRow(name) << body << reason;
        };
        const QByteArray p = "char *p = malloc(8); ";
        row("stored", p + "global = p + 1; free(p);", "stored in memory");
        row("found, then stored", p + "global = strchr(p, 1); free(p);", "stored in memory");
        row("returned", p + "if (n) return p; free(p);", "is returned");
        row("a number", p + "printf(\"%ld\", (long)p); free(p);", "escapes through ptrtoint");
        row("kept", p + "unknown(n ? p : 0); free(p);", "@unknown, which may keep it");
        row("freed elsewhere", p + "if (n) borrows(p); else free(p);", "@borrows, which may free it");
        row("reallocated", p + "if (n) free(realloc(p, 99)); else free(p);", "@realloc, which may");
        row("never freed", p + "*p = 1;", "never frees it");
        row("one of two", p + "free(n ? p : global);", "can be another pointer too");
        row("mismatched", p + "halide_free(0, p);", "not the counterpart");
        row("again", "while (n--) {" + p + "if (n % 2) free(p); }", "can run again before its free");
        row("recursive", p + "if (n) f(n - 1); free(p);", "is recursive");
        row("mutually recursive", p + "free(p); return g(n); } void *g(int n) { f(n);", "is recursive");
        row("through a pointer", p + "free(p); ((void (*)(int))global)(n); global = f;", "is recursive");
        row("through another file", p + "unknown(0); free(p);", "may call it again");
        row("through a callback", p + "qsort(global, n, 1, global); free(p);", "may call it again");
        row("through a weak function", p + "free(p); return g(n); } __attribute__((weak)) void *g(int n) {",
            "may call it again");
        row("returned by ctermid", p + "global = ctermid(p); if (n) free(p);", "stored in memory");
        row("printed", p + R"(sprintf(global, "%*d%% %s %p", n, n, "", p); if (n) free(p);)",
            "@sprintf, which may keep it");
        row("printed by number", p + R"(printf("%2$s %1$p", p, ""); if (n) free(p);)",
            "@printf, which may keep it");
        row("an unknown format", p + "printf(global, p); if (n) free(p);", "@printf, which may keep it");
        row("setjmp", p + "setjmp(global); free(p);", "return twice");
    }

    void othersAreLeftAloneWithTheReason() {
        QFETCH(QByteArray, body);
        QFETCH(QByteArray, reason);
        const QByteArray module =
            transform(
                "function(sroa),inferattrs",
                compileSource(QByteArray(prelude) + "void *g(int); void *f(int n) {" + body + " return 0; }"))
                .out;
        const Outcome outcome = transform("raise-allocations", module);
        QVERIFY2(outcome.err.contains("kept %call a call of @malloc: ") && outcome.err.contains(reason),
                 outcome.err);
        COMPARE_MODULES(outcome.out, transform("verify", module).out);
        QVERIFY(!invalidatesAnalyses("raise-allocations", module));
    }

    void onTheHeapItIsTheOriginalCall() {
        const QString input = writeScratch("original.c", QByteArray(prelude) + R"(
            #include <irscope/allocations.h>
            void *halide_malloc(void *context, size_t size) {
                printf("malloc %s %zu\n", (char *)context, size);
                return size > 99999 ? 0 : aligned_alloc(64, (size + 63) & ~63);
            }
            void halide_free(void *context, void *block) {
                printf("free %s %d\n", (char *)context, block != 0);
                free(block);
            }
            static int halide(size_t n, int other) {
                char *p = halide_malloc("one", n), *small = halide_malloc("small", 10);
                IRSCOPE_ALLOCATE(int, "other", other);
                const int result = p != 0;
                halide_free("two", p);
                halide_free("small", small);
                return result;
            }
            static int plain(size_t n) {
                char *p = malloc(n), *q = malloc(-1);
                const int result = 2 * !p + !q;
                free(p), free(q);
                return result;
            }
            int main(void) {
                printf("%d\n", halide(100, 1));
                printf("%d\n", halide(-1, 1));
                printf("%d\n", halide(7, 1 << 30));
                printf("%d %d\n", plain(5), plain(-5));
            })");
        const Outcome outcome = run(link({exportObject(input, preset())}), {});
        QCOMPARE(outcome.out, "malloc one 100\nfree two 1\n1\n"
                              "malloc one 18446744073709551615\nfree two 0\n0\n"
                              "malloc one 7\nfree one 1\n-5\n"
                              "1 3\n");
    }

    void aRaisedBufferThatInliningPutsInALoopStaysOnTheHeap() {
        const Outcome outcome = transform("function(sroa),raise-allocations,cgscc(inline),lower-allocations",
                                          compileSource(QByteArray(prelude) + R"(
            static void leaky(int n) { char *p = malloc(8); if (n) free(p); }
            void f(int n) { while (n--) leaky(n); })"));
        QCOMPARE(buffersOf(outcome.out), QStringList("call heap 8 0 -1"));
    }

    void programsStayCorrect_data() {
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<QString>("passes");
        const QByteArray deep = R"(
            int again(int n);
            static int leaf(int n) { char *p = malloc(16000); fill(p, 16000); n = p[n % 2]; free(p); return n; }
            int main(void) { return again(20000) != 10000; })";
        const QByteArray throughLeaf =
            deep + "int step(int n) { int odd = leaf(n); return odd + again(n - 1); }";
        QTest::newRow("a recursion through another file") << deep + R"(
            int step(int n) {
                char *p = malloc(16000);
                fill(p, 16000);
                const int odd = p[n % 2];
                free(p);
                return odd + again(n - 1);
            })" << preset();
        QTest::newRow("inlined between the passes")
            << throughLeaf << preset().replace("lower-", "cgscc(inline),lower-");
        QTest::newRow("inlined after the passes") << throughLeaf << preset() + ",cgscc(inline)";
        QTest::newRow("always inlined")
            << QByteArray(throughLeaf)
                   .replace("static int leaf", "__attribute__((always_inline)) static int leaf")
            << preset() + ",always-inline";
        QTest::newRow("flattened")
            << QByteArray(throughLeaf).replace("int step", "__attribute__((flatten)) int step")
            << preset() + ",always-inline";
        QTest::newRow("kept by a caller of ctermid") << QByteArray(R"(
            static void keep(char *p) { global = ctermid(p); }
            static void f(int n) { char *p = malloc(L_ctermid); keep(p); if (n) free(p); }
            int main(void) { f(0); free(global); })") << preset();
        QTest::newRow("printed and scanned") << QByteArray(R"(
            static char text[40];
            static void f(int n) { char *p = malloc(8); sprintf(text, "%p", p); if (n) free(p); }
            int main(void) { f(0); sscanf(text, "%p", &global); free(global); })")
                                             << preset();
        // Each of these has 9.8 MB of buffers, and the stack has 8 MB.
        QString chain = "static void f0(void) {}\n";
        QString allocations;
        QString frees;
        for (int i = 1; i <= 600; ++i) {
            const QString allocation = QString("char *p%1 = malloc(16384); fill(p%1, 9);").arg(i);
            chain +=
                QString("static void f%1(void) { %2 f%3(); free(p%1); }\n").arg(i).arg(allocation).arg(i - 1);
            allocations += allocation;
            frees += QString("free(p%1);").arg(i);
        }
        QTest::newRow("a long chain of calls") << (chain + "int main(void) { f600(); }").toUtf8() << preset();
        QTest::newRow("many live buffers")
            << ("int main(void) {" + allocations + frees + "}").toUtf8() << preset();
    }

    void programsStayCorrect() {
        QFETCH(QByteArray, code);
        QFETCH(QString, passes);
        static const QString other = link(
            {"-c", writeScratch(
                       "other.c",
                       "__attribute__((weak)) int step(int); int again(int n) { return n ? step(n) : 0; }")});
        const QString object =
            exportObject(writeScratch("correct.c", prelude + code), passes, {"--codegen-level=0"});
        const Outcome outcome = run("sh", {"-c", R"(ulimit -s 8192; exec "$0")", link({object, other})});
        QVERIFY2(outcome.status == 0, outcome.err);
    }

    void inliningAtLinkTimeKeepsBuffersOutOfARecursion() {
        const Outcome library = transform("raise-allocations,lower-allocations", R"(
            declare ptr @malloc(i64)
            declare void @free(ptr)
            declare void @use(ptr captures(none)) nofree nocallback
            define void @leaf() {
              %buffer = call ptr @malloc(i64 16000)
              call void @use(ptr %buffer)
              call void @free(ptr %buffer)
              ret void
            })");
        const Outcome linked = transform("cgscc(inline)", library.out + R"(
            declare void @again()
            define void @step() {
              call void @leaf()
              call void @again()
              ret void
            })");
        QCOMPARE(linked.out.count("alloca [16000 x i8]"), 1);
        QVERIFY2(linked.out.contains("call void @leaf()"), linked.out);
    }

    void tailCallsDoNotSurviveAMoveToTheStack() {
        const Outcome outcome = transform("raise-allocations,lower-allocations", R"(
            target datalayout = "p:32:32"
            declare ptr @malloc(i32)
            declare void @free(ptr)
            declare void @use(ptr captures(none)) nofree nocallback
            define void @f() {
              %1 = tail call ptr @malloc(i32 8)
              tail call void @use(ptr %1)
              tail call void @free(ptr %1)
              ret void
            })");
        QCOMPARE(buffersOf(outcome.out), QStringList("1 stack 8 0 0"));
        QVERIFY(!outcome.out.contains("tail call"));
    }

    void stbDecodesTheSamePng() {
        const QString input = source("tests/cases/allocations/png.c");
        const Outcome expected = run(link({input, "-lm"}), {});
        QCOMPARE(expected.status, 0);
        QVERIFY(expected.out.startsWith("\x89PNG"));

        const QString passes = "globaldce," + preset();
        const QString module = writeScratch("png.ll", compileSource(readFile(input), {"-fsanitize=address"}));
        const QByteArray remarks = transform(passes, readFile(module), {"-disable-output"}).err;
        QVERIFY2(remarks.contains("in stack slot 0") && remarks.contains("on the heap"), remarks);
        const QString object = exportObject(module, passes + ",asan<use-after-scope>", {"--codegen-level=0"});
        const Outcome outcome = run(link({"-fsanitize=address", object, "-lm"}), {});
        QVERIFY2(outcome.status == 0, outcome.err);
        COMPARE_MODULES(outcome.out, expected.out);
    }
};

QTEST_GUILESS_MAIN(Raising)
#include "raising.moc"
