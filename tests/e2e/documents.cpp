/// `irscope-cli save`, and documents as the FILE of every command.
#include "support/cli.h"
#include "support/consent.h"

#include <QDir>
#include <QJsonDocument>
#include <QTest>

using namespace irscope::test;

namespace {

QString tour() {
    return source("resources/examples/tour.c");
}

QString module() {
    return source("tests/cases/inputs/loop-deleted-by-pass.ll");
}

QString saved(const QStringList &arguments, const QString &name = "saved.irscope") {
    const Outcome outcome = cli(QStringList{"save", "-o", scratch(name)} + arguments);
    if (outcome.status != 0)
        qFatal("%s", outcome.err.constData());
    return scratch(name);
}

QByteArray printed(const QStringList &arguments, const QByteArray &input = {}) {
    const Outcome outcome = cli(arguments, input);
    if (outcome.status != 0)
        qFatal("%s: %s", qPrintable(arguments.join(' ')), outcome.err.constData());
    return outcome.out;
}

QStringList stepsOf(const QStringList &arguments) {
    QStringList steps;
    for (const QJsonValueConstRef value :
         QJsonDocument::fromJson(printed(QStringList{"steps", "--json"} + arguments))["steps"].toArray()) {
        const QJsonObject step = value.toObject();
        steps << step["pass"].toString() + ' ' + step["unit"].toString() + ' ' + step["status"].toString();
    }
    return steps;
}

/// `settings` and `more` are JSON with single quotes.
QString written(const QString &kind, const QString &text, const QByteArray &settings,
                const QByteArray &more = {}) {
    const QByteArray input =
        QJsonDocument(QJsonObject{{"name", "-a"}, {"kind", kind}, {"text", text}}).toJson();
    QByteArray rest = "'format': 'irscope', 'version': 1, 'settings': " + settings + more;
    return writeScratch("written.irscope", '{' + rest.replace('\'', '"') + ", \"input\": " + input + '}');
}

const char *const function = "define i32 @f(i32 %a) {\n  ret i32 %a\n}";

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QVERIFY(QDir::setCurrent(scratch(""))); }

    void init() { forgetConsent(); }

    void aDocumentRunsAsItsFileDid_data() {
        QTest::addColumn<QStringList>("arguments");
        const QString bitcode = scratch("a.bc");
        QCOMPARE(run(llvmTool("opt"), {module(), "-o", bitcode}).status, 0);
        const QString log = writeScratch(
            "a.log", run(llvmTool("opt"), {module(), "-O1", "-print-after-all", "-disable-output"}).err);
        const QString edit = writeScratch("edit.ll", "define i32 @gcd(i32 %a, i32 %b) {\n  ret i32 7\n}\n");
        QTest::newRow("source") << QStringList{
            tour(), "--passes=default<Os>", "--disable", "licm", "--skip", "9", "--edit", "0=" + edit};
        QTest::newRow("isolated") << QStringList{tour(), "--isolate", "triangle"};
        QTest::newRow("bitcode for a processor") << QStringList{
            bitcode, "--target", "aarch64-linux-gnu", "--disable", "machine-cse", "--codegen-level", "1"};
        QTest::newRow("vulkan") << QStringList{source("resources/examples/shared-buffer.cl"), "--target",
                                               "vulkan", "--spirv-passes=--ccp"};
        QTest::newRow("glsl") << QStringList{source("tests/cases/gpu/blur.comp"), "--disable", "ccp"};
        QTest::newRow("log") << QStringList{log};
    }

    void aDocumentRunsAsItsFileDid() {
        QFETCH(QStringList, arguments);
        const QString document = saved(arguments);
        QCOMPARE(stepsOf({document}), stepsOf(arguments));
        // The document does not keep the file's folder.
        const QByteArray folder = QFileInfo(arguments.first()).path().toUtf8() + '/';
        QCOMPARE(printed({"show", document}).replace(folder, ""),
                 printed(QStringList("show") + arguments).replace(folder, ""));
        QCOMPARE(readFile(saved({document}, "again.irscope")), readFile(document));
    }

    void aDocumentOfFormatOneStillRuns() {
        const QString document = source("tests/cases/documents/format-1.irscope");
        const QStringList steps = stepsOf({document});
        QCOMPARE(steps.filter("skipped"), QStringList{"sroa twice skipped"});
        QVERIFY(steps.filter("instcombine").isEmpty());
        QVERIFY(printed({"show", document, "--function", "answer"}).contains("ret i32 43"));
        QCOMPARE(strings(cliJson({"compare", document})["functions"]), (QStringList{"twice", "answer"}));
    }

    void presetsOfFormatOneStayOpts() {
        const QString document = source("tests/cases/documents/format-1-presets.irscope");
        const QJsonObject run = QJsonDocument::fromJson(readFile(document)).object();
        const auto byOpt = [](const QJsonObject &from, const QStringList &flags) {
            const Outcome outcome = irscope::test::run(llvmTool("opt"), QStringList("-S") + flags,
                                                       strings(from["compiled"]).join('\n').toUtf8());
            return outcome.out.mid(outcome.out.indexOf("define"));
        };
        const auto code = [](const QByteArray &text) { return text.mid(text.indexOf("define")); };
        const QByteArray optimised = byOpt(run, {"-O2", "-opt-disable=loop-unroll"});
        QVERIFY(optimised.contains("x i32>"));
        const QStringList steps = stepsOf({document});
        QVERIFY(steps.filter("loop-unroll ").isEmpty() && !steps.filter("loop-vectorize ").isEmpty());
        QCOMPARE(code(printed({"show", document})), optimised);
        QCOMPARE(cli({"steps", document}).err, "");
        const QByteArray assembly = irscope::test::run(llvmTool("llc"), {}, printed({"show", document})).out;
        printed({"export", document, "-o", "old.s"});
        QCOMPARE(readFile("old.s"), assembly);

        // The baseline is made the run of a document, to see its result.
        QJsonObject baseline = run["baseline"].toObject();
        baseline["format"] = "irscope";
        baseline["version"] = 1;
        QCOMPARE(code(printed({"show", "-"}, QJsonDocument(baseline).toJson())), byOpt(baseline, {"-Oz"}));
        QCOMPARE(cliJson({"compare", document}), cliJson({"compare", saved({document})}));
        QCOMPARE(readFile(scratch("saved.irscope")).count("\"module(default<O"), 2);
    }

    void aCommandsDocumentGivesItsObjectWithoutItsFiles() {
        writeScratch("gone/inc/n.h", "#define N 42\n");
        writeScratch("gone/a.c", "#include <n.h>\nint f(int *a) { return *a + N; }\n");
        writeScratch("gone/flags.rsp", "-ffunction-sections");
        const QStringList command = {"-Os", "-fsanitize=address", "-Iinc", "@flags.rsp", "-c", "a.c", "-o",
                                     "a.o"};
        QVERIFY(QDir::setCurrent("gone"));
        QCOMPARE(run(llvmTool("clang"), command).status, 0);
        const QByteArray object = readFile("a.o");
        const QString document = saved(QStringList{"--", llvmTool("clang")} + command);
        QVERIFY(QDir::setCurrent("..") && QDir("gone").removeRecursively());
        forgetConsent();
        const Outcome outcome = cli({"export", document, "-o", "replayed.o"});
        QVERIFY2(outcome.status == 0 && outcome.err.isEmpty(), outcome.err);
        QCOMPARE(readFile("replayed.o"), object);
        QVERIFY(cli({"steps", document, "--passes=default<O1>"}).err.contains("runs on the saved module"));
    }

    void rustAndLinksOpenWithoutTheirFiles() {
        writeScratch("gone/n.rs", "pub const N: u32 = 42;\n");
        const QString crate =
            writeScratch("gone/lib.rs", "mod n;\n#[no_mangle]\npub fn f() -> u32 { n::N }\n");
        const QString main = writeScratch("gone/main.c", "int main(void) { return 42; }\n");
        QCOMPARE(run(llvmTool("clang"), {"-O2", "-flto", "-c", main, "-o", "gone/main.o"}).status, 0);
        const QStringList documents = {
            saved({crate}, "rust.irscope"),
            saved({"--", llvmTool("clang"), "-O2", "-flto", "-fuse-ld=lld", "gone/main.o"})};
        const QStringList steps = stepsOf({crate});
        QVERIFY(QDir("gone").removeRecursively());
        QCOMPARE(stepsOf({documents.front()}), steps);
        for (const QString &document : documents)
            QVERIFY(printed({"show", document, "--target="}).contains("ret i32 42"));
    }

    void aPresetAsBaselineIsTheCompilersLevel() {
        const QString document = saved({tour(), "--against=default<Oz>"});
        const QStringList small = {tour(), "--cflag=-Oz"};
        QVERIFY(!strings(cliJson({"compare", document})["functions"]).isEmpty());
        QCOMPARE(strings(cliJson(QStringList{"compare", "--against=default<Oz>"} + small)["functions"]),
                 QStringList());
        // clang's front end marks functions for -Oz, which no pass does.
        const QJsonValue baseline = QJsonDocument::fromJson(readFile(document))["baseline"];
        QVERIFY(strings(baseline["compiled"]).join('\n').contains("minsize"));
        QVERIFY(printed({"show", document, "--cflag=-Oz"}).contains("minsize"));
    }

    void itNeedsNeitherTheSourceNorItsHeaders() {
        const QString header = writeScratch("own header.h", "#define N 42\n");
        const QString file =
            writeScratch("größe.c", "#include \"own header.h\"\nint f(void) { return N; }\n");
        const QString document = saved({file}, "A B.IRSCOPE");
        QVERIFY(QFile::remove(header));
        writeScratch("größe.c", "this is no C");
        QVERIFY(printed({"show", document}).contains("ret i32 42"));
        QVERIFY(printed({"show", "-"}, readFile(document)).contains("ret i32 42"));
        QVERIFY(printed({"show", document, "--passes=default<O3>"}).contains("ret i32 42"));
        // Another target means compiling, and so reading whatever the source names.
        forgetConsent();
        QVERIFY(cli({"show", document, "--target", "aarch64-linux-gnu"})
                    .err.contains("#include \"own header.h\""));
    }

    void optionsOverrideTheDocument() {
        const QString document =
            saved({module(), "--passes=sroa,dce", "--target", "x86_64-linux-gnu", "--codegen-level", "0"});
        QCOMPARE(stepsOf({document, "--codegen-level", "2"}),
                 stepsOf({module(), "--passes=sroa,dce", "--target", "x86_64-linux-gnu"}));
        QCOMPARE(stepsOf({document, "--target=", "--passes=gvn"}), stepsOf({module(), "--passes=gvn"}));
        QCOMPARE(stepsOf({document, "--target=", "--disable", "dce", "--skip", "1"}),
                 stepsOf({module(), "--passes=sroa", "--skip", "1"}));
        QCOMPARE(stepsOf({document, "--target=", "--passes="}), QStringList());
        QVERIFY(printed({"show", written("c", "int f(void) { return N; }", "{}"), "--cflag=-DN=5"})
                    .contains("ret i32 5"));
    }

    void compareUsesTheBaseline() {
        const QString document = saved({tour(), "--disable", "loop-vectorize", "--against=default<O2>"});
        const QJsonObject result = cliJson({"compare", document});
        QCOMPARE(strings(result["functions"]), QStringList("amplify"));
        QCOMPARE(result,
                 cliJson({"compare", tour(), "--disable", "loop-vectorize", "--against=default<O2>"}));
        // As one of two files, each keeps its pipeline.
        const QString plain = saved({tour()}, "plain.irscope");
        QCOMPARE(strings(cliJson({"compare", plain, document})["functions"]), QStringList("amplify"));
        QCOMPARE(cli({"compare", plain}).status, 2);
    }

    void whatReachesOutsideNeedsTrust_data() {
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<QByteArray>("more");
        QTest::addColumn<QByteArray>("named");
        const auto row = [](const char *named, const QByteArray &settings, const QByteArray &more = {}) {
            QTest::newRow(named) << settings << more << QByteArray(named);
        };
        row("libfaulty-passes.so", "{'plugins': ['" + built("lib/libfaulty-passes.so").toUtf8() + "']}");
        row("-fmodules", "{'compiler_flags': ['-DX', '-fmodules']}");
        row("-ir-dump-directory=a", "{'llvm_options': ['-ir-dump-directory=a']}");
        row("for its baseline", "{}",
            ", 'baseline': {'input': {'name': 'b', 'text': ''}, 'settings': {'llvm_options': ['-stats']}}");
    }

    void whatReachesOutsideNeedsTrust() {
        QFETCH(QByteArray, settings);
        QFETCH(QByteArray, more);
        QFETCH(QByteArray, named);
        const QString document = written("ir", function, settings, more);
        for (const char *command : {"steps", "show", "compare"}) {
            const Outcome outcome = cli({command, document});
            QCOMPARE(outcome.status, 1);
            QVERIFY2(outcome.err.contains(named) && outcome.err.contains("--trust"), outcome.err);
        }
        QVERIFY(printed({"show", document, "--trust"}).contains("@f"));
    }

    void aPassWritesItsFileOnlyWithTrust() {
        const QString document = written("ir", function, "{'pipeline': {'source': 'function( dot-cfg)'}}");
        QCOMPARE(cli({"steps", document}).status, 1);
        QCOMPARE(stepsOf({document, "--passes=dce"}), QStringList("dce f unchanged"));
        QVERIFY(!QFile::exists(".f.dot"));
        QCOMPARE(cli({"steps", document, "--trust"}).status, 0);
        QVERIFY(QFile::exists(".f.dot"));
    }

    void spirvOptReadsNoFileOfFlags() {
        const QByteArray flags = writeScratch("flags", "--ccp").toUtf8();
        for (const QByteArray dashes : {"-", "--"}) {
            const Outcome outcome =
                cli({"steps",
                     written("glsl", "", "{'pipeline': {'source': '" + dashes + "Oconfig=" + flags + "'}}",
                             ", 'compiled': ['OpCapability Shader', 'OpCapability Linkage', 'OpMemoryModel "
                             "Logical GLSL450']")});
            QCOMPARE(outcome.status, 1);
            QVERIFY2(outcome.err.contains("Oconfig"), outcome.err);
        }
    }

    void aFailedSaveLeavesTheOldFile() {
        const QString old = writeScratch("old.irscope", "old");
        QCOMPARE(cli({"save", module(), "--passes=nonsense", "-o", old}).status, 1);
        QCOMPARE(readFile(old), "old");
        QCOMPARE(cli({"save", module(), "-o", scratch("a.ll")}).status, 2);
        QVERIFY(cli({"save", module(), "-o", scratch("nowhere/a.irscope")}).err.contains("cannot write it"));
        QVERIFY(cli({"steps", old}).err.contains("old.irscope:1:"));
    }

    void aCrashCanBeSaved() {
        const QString document = scratch("crash.irscope");
        QCOMPARE(cli({"save", module(), "--passes=trigger-crash-module", "-o", document}).status, 3);
        QCOMPARE(cli({"steps", document}).status, 3);
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "documents.moc"
