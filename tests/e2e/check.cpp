/// `check`: its verdicts on programs and functions, and the reports that follow from them.
#include "support/cli.h"
#include "support/consent.h"

#include <QDir>
#include <QJsonDocument>
#include <QTest>

using namespace irscope::test;

namespace {

QString caseFile(const QString &name) {
    return source("tests/cases/check/" + name);
}

QStringList withRewrite(const QString &name) {
    return {caseFile("rewrites.c"), "--load-pass-plugin", built("lib/libwrong-rewrites.so"),
            "--llvm-option=-wrong-rewrite=" + name};
}

QJsonObject check(const QStringList &arguments) {
    return cliJson(QStringList("check") + arguments);
}

QJsonObject checkSource(const QByteArray &code, const QStringList &options = {}) {
    return check(QStringList(writeScratch("small.c", "#include <stdio.h>\n#include <stdlib.h>\n" + code)) +
                 options);
}

QJsonObject checkPair(const QByteArray &before, const QByteArray &after) {
    return check({writeScratch("before.ll", before), writeScratch("after.ll", after)});
}

QByteArray shown(const QJsonObject &result) {
    return QJsonDocument(result).toJson();
}

#define COMPARE_VERDICT(result, wanted) QVERIFY2((result)["verdict"] == (wanted), shown(result))

} // namespace

class CheckTest : public QObject {
    Q_OBJECT

private slots:
    void undefinedBehaviourIsFoundOnItsLine_data() {
        QTest::addColumn<QString>("file");
        for (const QFileInfo &file : QDir(caseFile("undefined")).entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }

    void undefinedBehaviourIsFoundOnItsLine() {
        QFETCH(QString, file);
        const QByteArray code = readFile(file);
        const QJsonObject result = check({file});
        COMPARE_VERDICT(result, "undefined");
        QCOMPARE(result["undefined"]["line"].toInt(), code.left(code.indexOf("// here")).count('\n') + 1);
        QVERIFY(result["undefined"]["instruction"].isString());
    }

    void theVerdictNamesTheStepThatAssumedNoOverflow() {
        const QJsonObject result = check({caseFile("undefined/signed-overflow.c")});
        QCOMPARE(result["undefined"]["what"], "the addition at line 6 overflows (nsw)");
        QVERIFY(result["undefined"]["instruction"].toString().contains("add nsw i32"));
        QCOMPARE(result["before"], "line 1 of the output is \"0\"");
        QCOMPARE(result["after"], "line 1 of the output is \"1\"");
        // The user's own test, by bisect, is the oracle for the step.
        const QJsonObject bisection = cliJson({"bisect", caseFile("undefined/signed-overflow.c"), "--test",
                                               "test $(" + llvmTool("lli") + " -O0 {}) = 0"});
        QCOMPARE(result["step"], bisection["step"]);

        const QJsonObject function = check({caseFile("undefined/signed-overflow.c"), "--function", "grows"});
        COMPARE_VERDICT(function, "undefined");
        QCOMPARE(function["arguments"], QJsonArray{2147483647});
        QCOMPARE(function["step"], bisection["step"]);
    }

    void aWrongRewriteIsFoundAtItsStep_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("arguments");
        for (const auto &[name, arguments] : {std::pair("wrong_nsw", "[2147483647]"),
                                              {"division_to_shift", "[-1]"},
                                              {"dropped_store", R"(["a buffer",0])"},
                                              {"hoisted_load", R"(["a buffer","%p"])"},
                                              {"off_by_one", "[123455,0]"},
                                              {"swapped_operands", ""},
                                              {"lost_sign", "[-1]"},
                                              {"negative_zero", R"(["-0"])"},
                                              {"remainder_to_mask", "[2]"},
                                              {"dropped_call", "[4711]"}})
            QTest::newRow(name) << name << arguments;
    }

    void aWrongRewriteIsFoundAtItsStep() {
        QFETCH(QString, name);
        QFETCH(QString, arguments);
        for (const QStringList &options : {QStringList(), QStringList("--cflag=-DPROGRAM")}) {
            const QJsonObject result = check(withRewrite(name) + options);
            COMPARE_VERDICT(result, "miscompiled");
            QVERIFY2(result["pass"] == "wrong" && result["unit"] == name, shown(result));
            if (options.isEmpty() && !arguments.isEmpty())
                QCOMPARE(QJsonDocument(result["arguments"].toArray()).toJson(QJsonDocument::Compact),
                         arguments);
        }
    }

    void whatLlvmIrAllowsIsTheSame() {
        for (const char *level : {"-O2", "-O3"}) {
            const QJsonObject result = check({caseFile("allowed.c"), QString("--cflag=") + level});
            COMPARE_VERDICT(result, "same");
            QCOMPARE(result["functions"].toArray().size(), 20);
            QVERIFY(result["summary"].toString().contains("not a proof"));
        }
        COMPARE_VERDICT(check(withRewrite("none")), "same");
        COMPARE_VERDICT(check({caseFile("library.cpp")}), "same");
        COMPARE_VERDICT(check({caseFile("virtual.cpp")}), "same");
    }

    void whatMayChangeIsUnknown_data() {
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<QString>("flag");
        QTest::addColumn<QString>("reason");
        QTest::newRow("fast-math") << QByteArray("float f(float x, float y) { return x / 3 + y - y; }")
                                   << "-funsafe-math-optimizations" << "fast-math";
        QTest::newRow("varies") << QByteArray("int getpid(void); int main() { printf(\"%d\", getpid()); }")
                                << "-O2" << "not behave the same each time";
        QTest::newRow("what the optimiser knows")
            << QByteArray(
                   "static int f(int x) { return __builtin_constant_p(x); } int main() { return f(1); }")
            << "-O2" << "what the optimiser knows";
        QTest::newRow("inline assembly")
            << QByteArray("int f(int x) { __asm__(\"nop\"); return x; }") << "-O2" << "cannot be checked";
        QTest::newRow("failed allocation")
            << QByteArray("int main() { return !malloc(1ul << 62); }") << "-O2" << "fails to allocate";
    }

    void whatMayChangeIsUnknown() {
        QFETCH(QByteArray, code);
        QFETCH(QString, flag);
        QFETCH(QString, reason);
        const QJsonObject result = checkSource(code, {"--cflag=" + flag});
        COMPARE_VERDICT(result, "unknown");
        QVERIFY2(result["reason"].toString().contains(reason), shown(result));
    }

    void librariesAndLegalRewritesGiveNoFalseVerdict_data() {
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<QString>("verdict");
        const auto row = [](const char *name, const char *verdict, const char *code) {
            QTest::newRow(name) << QByteArray(code) << verdict;
        };
        row("an unused member", "same",
            "struct S { long tag, value; }; struct S f(long x) { struct S s; s.tag = x; if (x) s.value = 1; "
            "return s; }");
        row("isdigit", "same", "int isdigit(int); int f(int c) { return isdigit(c & 127); }");
        row("the size of strncmp", "unknown",
            "int strncmp(const char *, const char *, size_t); int f(char *s) { return strncmp(s, \"x\", 1); "
            "}");
        row("a loop becomes wcslen", "unknown",
            "size_t f(const wchar_t *s) { size_t n = 0; while (s[n]) ++n; return n; }");
        row("printf becomes puts", "same", "int f(int x) { printf(\"a\\n\"); return printf(\"%d\", x); }");
        row("new memory", "same",
            "__attribute__((malloc)) int *make(void); int f(int x) { int *p = make(); *p = x; return *p; }");
        row("a function's address", "unknown", "long f(void) { return (long)f >> 4; }");
        row("an ifunc", "same",
            "__attribute__((target_clones(\"sse4.2\", \"default\"))) static int g(int x) { return ~x; } int "
            "f(int x) { return g(x); }");
        row("an initial pointer", "undefined",
            "static int a[2], b[2] = {1, 2}, *p = a; int main() { b[0]++; return p[2]; }");
        row("thread-local", "undefined",
            "static _Thread_local int a[2]; int main(int n, char **v) { return a[n + 1]; }");
        row("strdup", "undefined",
            "char *strdup(const char *); int main() { char *p = strdup(\"a\"); free(p); return *p; }");
        row("an offset wraps", "undefined",
            "int main(int n, char **v) { int x; return &x + ((size_t)n << 62) == &x; }");
        row("getline", "same",
            "int main() { size_t n = 2; char *p = malloc(n); FILE *f = fmemopen(\"abcdefghij\", 10, \"r\"); "
            "getline(&p, &n, f); putchar(p[9]); free(p); }");
        row("vsscanf", "same",
            "#include <stdarg.h>\nvoid scan(const char *s, ...) { va_list a; va_start(a, s); vsscanf(s, "
            "\"%hhu\", a); }"
            "int main() { unsigned char c; scan(\"193\", &c); printf(\"%d\", c); }");
        row("rounding", "unknown",
            "#include <fenv.h>\nint main() { fesetround(FE_UPWARD); double x = 1, y = 3; printf(\"%a\", x / "
            "y); }");
        row("a crash in a library", "unknown", "int main() { return fgetc(fopen(\"missing\", \"r\")); }");
    }

    void librariesAndLegalRewritesGiveNoFalseVerdict() {
        QFETCH(QByteArray, code);
        QFETCH(QString, verdict);
        const QJsonObject result = checkSource(code);
        COMPARE_VERDICT(result, verdict);
    }

    void undefinedBehaviourElsewhereDoesNotExcuseAPlugin() {
        QStringList arguments = withRewrite("division_to_shift");
        arguments.front() = writeScratch(
            "both.c",
            "#include <stdio.h>\n__attribute__((noinline)) int division_to_shift(int x) { return x / 8; }\n"
            "int main(int n, char **v) { printf(\"%d %d\", division_to_shift(-n), n + 2147483647); }");
        COMPARE_VERDICT(check(arguments), "miscompiled");
    }

    void twoFilesFollowTheRulesOfRefinement_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        QTest::addColumn<QString>("verdict");
        const auto row = [](const char *name, const char *before, const char *after, const char *verdict) {
            const auto function = [](const char *body) {
                return "declare void @use(ptr)\n@own = internal global i8 0\ndefine i8 @f(i8 %x, ptr %p) "
                       "{\n" +
                       QByteArray(body).replace(';', '\n') + "\n}\n";
            };
            QTest::newRow(name) << function(before) << function(after) << verdict;
        };
        row("a flag is dropped", "%y = add nsw i8 %x, 1; ret i8 %y", "%y = add i8 %x, 1; ret i8 %y", "same");
        row("a flag is added", "%y = add i8 %x, 1; ret i8 %y", "%y = add nuw i8 %x, 1; ret i8 %y",
            "miscompiled");
        row("poison is refined", "%y = shl nuw i8 %x, 1; %z = lshr i8 %y, 1; ret i8 %z", "ret i8 %x",
            "undefined");
        row("a value becomes poison", "ret i8 0", "ret i8 poison", "miscompiled");
        row("a frozen value is chosen", "%y = freeze i8 poison; ret i8 %y", "ret i8 0", "unknown");
        row("a division is added", "ret i8 0", "%y = udiv i8 1, %x; ret i8 0", "miscompiled");
        row("select becomes or",
            "%a = icmp eq i8 %x, 127; %y = add nsw i8 %x, 1; %b = icmp eq i8 %y, 3; %c = select i1 %a, i1 "
            "true, i1 %b; %z = zext i1 %c to i8; ret i8 %z",
            "%a = icmp eq i8 %x, 127; %y = add nsw i8 %x, 1; %b = icmp eq i8 %y, 3; %c = or i1 %a, %b; %z = "
            "zext i1 %c to i8; ret i8 %z",
            "miscompiled");
        row("a store is added", "ret i8 0",
            "%q = getelementptr i8, ptr %p, i64 9; store i8 %x, ptr %q; ret i8 0", "miscompiled");
        row("a load is widened", "%y = load i8, ptr %p; ret i8 %y",
            "%w = load i16, ptr %p, align 1; %y = trunc i16 %w to i8; ret i8 %y", "same");
        row("a store before a call is dropped",
            "store i8 1, ptr %p; call void @use(ptr %p); store i8 2, ptr %p; ret i8 0",
            "call void @use(ptr %p); store i8 2, ptr %p; ret i8 0", "miscompiled");
        row("a value is kept across a call",
            "store i8 1, ptr %p; call void @use(ptr %p); %y = load i8, ptr %p; ret i8 %y",
            "store i8 1, ptr %p; call void @use(ptr %p); ret i8 1", "miscompiled");
        row("a static variable loses a store", "%y = load i8, ptr @own; store i8 %x, ptr @own; ret i8 %y",
            "%y = load i8, ptr @own; ret i8 %y", "miscompiled");
        row("a load loses its guard",
            "%c = icmp eq i8 %x, 0; br i1 %c, label %a, label %b; a:; ret i8 0; b:; %y = load i8, ptr %p; "
            "ret i8 %y",
            "%c = icmp eq i8 %x, 0; %y = load i8, ptr %p; %z = select i1 %c, i8 0, i8 %y; ret i8 %z",
            "miscompiled");
        row("a loop becomes endless", "ret i8 0", "br label %l; l:; br label %l", "miscompiled");
    }

    void twoFilesFollowTheRulesOfRefinement() {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        QFETCH(QString, verdict);
        const QJsonObject result = checkPair(before, after);
        COMPARE_VERDICT(result, verdict);
    }

    void aProgramGetsItsArgumentsAndInput() {
        const QByteArray code = "int main(int n, char **words) { int x = atoi(words[1]), y; scanf(\"%d\", "
                                "&y); return x + y > x; }";
        const QString input = writeScratch("in put.txt", "1\n");
        COMPARE_VERDICT(checkSource(code, {"--arg", "5", "--stdin", input}), "same");
        const QJsonObject result = checkSource(code, {"--arg", "2147483647", "--stdin", input});
        COMPARE_VERDICT(result, "undefined");
        QCOMPARE(result["after"], "it ends with exit status 1");
        COMPARE_VERDICT(check({caseFile("words.c"), "--arg=5", "--stdin", caseFile("words.c")}), "same");
    }

    void aProgramRunsInATemporaryFolderOnCopies() {
        QVERIFY(QDir::setCurrent(scratch("")));
        writeScratch("data.txt", "mine");
        COMPARE_VERDICT(
            checkSource("int main(int n, char **words) { int first = fgetc(fopen(words[1], \"r\"));"
                        "  fputc(first, fopen(\"made.txt\", \"w\")); return fputs(\"lost\", fopen(words[1], "
                        "\"w\")) < 0; }",
                        {"--arg", "data.txt"}),
            "same");
        COMPARE_VERDICT(checkSource("int main(int n, char **words) { return remove(words[1]); }",
                                    {"--arg", scratch("data.txt")}),
                        "same");
        QCOMPARE(readFile(scratch("data.txt")), "mine");
        QVERIFY(!QFile::exists(scratch("made.txt")));
    }

    void aFunctionsCallsAreNotMade() {
        const QString victim = writeScratch("victim", "kept");
        COMPARE_VERDICT(checkSource("int f(void) { return remove(\"" + victim.toUtf8() + "\"); }"), "same");
        QCOMPARE(readFile(victim), "kept");
    }

    void aProgramHasLimits() {
        const QJsonObject endless =
            checkSource("int main() { for (;;) getchar(); }", {"--test-timeout", "0.3"});
        COMPARE_VERDICT(endless, "unknown");
        QCOMPARE(endless["reason"], "the input is still running after 0.3 s");
    }

    void aCommandsOtherInputsAreLinked() {
        const QString main =
            writeScratch("main.c", "int largest(void); int main() { int x = largest(); return x + 1 > x; }");
        const QString other = writeScratch("other.c", "int largest(void) { return 2147483647; }");
        QVERIFY(check({main})["error"].toString().contains("cannot be linked"));
        COMPARE_VERDICT(check({main, "--link-flag", other}), "undefined");
        const QJsonObject result = QJsonDocument::fromJson(cli({"check", "--json", "--", llvmTool("clang"),
                                                                "-O2", main, other, "-o", scratch("never")})
                                                               .out)
                                       .object();
        COMPARE_VERDICT(result, "undefined");
        QVERIFY(!QFile::exists(scratch("never")));
        QCOMPARE(run(llvmTool("clang"), {"-shared", other, "-o", scratch("libother.so")}).status, 0);
        COMPARE_VERDICT(check({main, "--link-flag=-L" + scratch(""), "--link-flag=-lother"}), "undefined");
    }

    void aStaticFunctionIsCheckedBetweenTheStepsThatSeeItsCallers() {
        const QJsonObject result = checkSource(
            "__attribute__((noinline)) static unsigned g(unsigned x, unsigned y) { return x * y + 1; }"
            "unsigned f(unsigned x) { return g(x, 3); }",
            {"--function", "g"});
        COMPARE_VERDICT(result, "same");
        QVERIFY(strings(result["notes"]).join(' ').contains("callers of a static function"));

        QStringList arguments = withRewrite("lost_sign");
        arguments.front() =
            writeScratch("callee.c", "__attribute__((noinline)) long lost_sign(int x) { return x; }"
                                     "__attribute__((noinline)) static long g(int x) { return lost_sign(x); "
                                     "} long f(int x) { return g(x); }");
        COMPARE_VERDICT(check(arguments + QStringList{"--function", "g"}), "miscompiled");
    }

    void whatCannotRunHereIsRefused() {
        const QString file = caseFile("rewrites.c");
        for (const auto &[arguments, why] : {std::pair(QStringList{file, "--target", "riscv64-linux-gnu"},
                                                       "cannot run here: it is for riscv64"),
                                             {{source("tests/cases/gpu/semantics.cl"), "--target", "vulkan"},
                                              "cannot run here: it is for a GPU"}}) {
            const Outcome outcome = cli(QStringList("check") + arguments);
            QCOMPARE(outcome.status, 1);
            QVERIFY2(outcome.err.contains(why), outcome.err);
        }
        QCOMPARE(cli({"check", file, "--arg", "1"}).status, 2);
    }

    void aDocumentsCodeRunsOnlyWithTrust() {
        const QString document = scratch("shared.irscope");
        QCOMPARE(cli({"save", caseFile("rewrites.c"), "-o", document}).status, 0);
        writeScratch("other.irscope", readFile(document).replace("rewrites.c", "other.c"));
        forgetConsent();
        QVERIFY(check({scratch("other.irscope")})["error"].toString().contains("--trust"));
        COMPARE_VERDICT(check({scratch("other.irscope"), "--trust"}), "same");
    }

    void theReportOfAVerdictIsReducedToTheWrongRewrite() {
        QStringList arguments = withRewrite("division_to_shift");
        arguments.front() = writeScratch(
            "divides.ll", "define i32 @division_to_shift(i32 %x) {\n%y = xor i32 %x, 5\n%z = sdiv i32 %y, "
                          "8\nret i32 %z\n}\n"
                          "define i32 @main() {\n%x = call i32 @division_to_shift(i32 -1)\nret i32 %x\n}\n");
        arguments << "--passes=wrong";
        const QJsonObject report = cliJson(QStringList("report") + arguments +
                                           QStringList{"--check", "--reduce", "-o", scratch("bug")});
        QVERIFY2(report["reduced"] == "reduced.ll" && report["pass"] == "wrong", shown(report));
        const QByteArray reduced = readFile(scratch("bug/reduced.ll"));
        QVERIFY2(reduced.contains("sdiv") && reduced.count("\n  ") == 2, reduced);
        QCOMPARE(run("sh", {scratch("bug/test.sh"), scratch("bug/before.ll")}).status, 0);
        QCOMPARE(run("sh", {scratch("bug/test.sh"), scratch("bug/after.ll")}).status, 1);
        QCOMPARE(run("sh", {scratch("bug/test.sh"), scratch("missing.ll")}).status, 125);
    }

    void reducingWithATestKeepsTheModuleDefined() {
        const QString module = writeScratch("stores.ll", R"(define i32 @dropped_store(ptr %p) {
  store i32 0, ptr %p
  %x = load i32, ptr %p
  ret i32 %x
}
define i32 @main() {
  %p = alloca i32
  store i32 3, ptr %p
  %x = call i32 @dropped_store(ptr %p)
  ret i32 %x
}
)");
        const QJsonObject report =
            cliJson({"report", module, "--passes=wrong", "--load-pass-plugin",
                     built("lib/libwrong-rewrites.so"), "--llvm-option=-wrong-rewrite=dropped_store",
                     "--test", llvmTool("lli") + " {}", "--reduce", "-o", scratch("kept")});
        QVERIFY2(report["reduced"] == "reduced.ll", shown(report));
        COMPARE_VERDICT(check({scratch("kept/reduced.ll"), "--passes="}), "same");

        const auto isInteresting = [](const QByteArray &text) {
            return run("sh", {scratch("kept/interesting.sh"), writeScratch("candidate.ll", text)}).status ==
                   0;
        };
        QVERIFY(isInteresting(readFile(module)));
        QVERIFY(!isInteresting(readFile(module).replace(
            "store i32 3, ptr %p",
            "store i32 3, ptr %p\n%q = getelementptr i8, ptr %p, i64 4\nload volatile i32, ptr %q")));
    }
};

QTEST_GUILESS_MAIN(CheckTest)
#include "check.moc"
