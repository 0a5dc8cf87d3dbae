/// Runs in other versions of LLVM, judged by those programs, and comparisons between versions.
#include "document/document.h"
#include "document/files.h"
#include "pipeline/edit.h"
#include "support/cli.h"
#include "support/difference.h"
#include "support/variables.h"
#include "toolchain/recorders.h"

#include <QJsonArray>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

QString caseFile(const QString &name = "versions.c") {
    return source("tests/cases/sources/" + name);
}

QByteArray outputOf(const QString &program, const QStringList &arguments) {
    const Outcome outcome = run(program, arguments + QStringList{"-o", "-"});
    return outcome.status == 0 ? outcome.out : "failed: " + outcome.err;
}

QByteArray exported(const QString &extension, const QStringList &arguments) {
    const QString file = scratch("exported." + extension);
    const Outcome outcome = cli(QStringList{"export", "-o", file} + arguments);
    return outcome.status == 0 ? readFile(file) : outcome.err;
}

/// Returns the module without the line that names its file.
QByteArray contentOf(const QByteArray &module) {
    return module.mid(module.indexOf('\n'));
}

QByteArray objectOf(const Document &document) {
    const std::unique_ptr<Run> exporting = document.exportAt(lastStep, ExportFormat::Object);
    exporting->wait();
    return QByteArray::fromStdString(exporting->failure() ? exporting->failure()->message
                                                          : exporting->exported());
}

QString unoptimisedBy(const QString &compiler) {
    return writeScratch(
        QFileInfo(compiler).fileName() + ".ll",
        outputOf(compiler, {"-O2", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", caseFile()}));
}

} // namespace

class OtherVersions : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!QFile::exists(built("lib/irscope/attach/libirscope-recorder-19.1.so")))
            QSKIP("this build has no recorder for LLVM 19");
        qputenv("XDG_CACHE_HOME", scratch("cache").toUtf8());
    }

    void objectsEqualThoseOfClang19_data() {
        QTest::addColumn<QString>("file");
        for (const auto &[flags, file] : {std::pair("-O0", "checksums.c"),
                                          {"-O3 -g", "checksums.c"},
                                          {"-O2 -flto=thin", "callbacks.c"},
                                          {"-Os -fsanitize=address", "callbacks.c"},
                                          {"-O2 -std=c++20", "coroutine.cpp"},
                                          {"-O2 -g", "shapes.cpp"},
                                          {"-O3", "stb_rect_pack.c"},
                                          {"-O2 --target=aarch64-linux-gnu", "versions.c"}})
            QTest::newRow(flags) << caseFile(file);
    }
    void objectsEqualThoseOfClang19() {
        QFETCH(QString, file);
        const QStringList arguments = QString(QTest::currentDataTag()).split(' ') << "-c" << file;
        const QStringList command = QStringList{"--", "clang-19"} + arguments;
        const QByteArray expected = outputOf("clang-19", arguments);
        COMPARE_MODULES(exported("o", command), expected);
        const Outcome steps = cli(QStringList("steps") + command);
        QVERIFY2(steps.status == 0 && !steps.err.contains("log"), steps.err);
    }

    void aSavedModuleGivesTheSameObject() {
        const QString document = scratch("saved.irscope");
        QCOMPARE(cli({"save", caseFile("shapes.cpp"), "--compiler=clang-19", "-o", document}).status, 0);
        const auto codeOf = [](const QByteArray &object) {
            return run(llvmTool("llvm-objdump"), {"-dr", writeScratch("code.o", object)}).out;
        };
        const QByteArray expected = codeOf(outputOf("clang-19", {"-O2", "-c", caseFile("shapes.cpp")}));
        QVERIFY(expected.contains("ret"));
        COMPARE_MODULES(codeOf(exported("o", {document})), expected);
    }

    void passesCanBeUntickedAndMovedInClang19() {
        QVERIFY(outputOf("clang-19", {"-O2", "-S", caseFile()}).contains("paddd"));
        const QByteArray scalar =
            exported("s", {caseFile(), "--compiler=clang-19", "--disable=loop-vectorize"});
        QVERIFY2(scalar.contains("clang version 19") && !scalar.contains("paddd"), scalar);

        Document document;
        document.open(*readInput(caseFile()),
                      {.pipeline = {.source = "default<O3>"}, .compiler = "clang-19"});
        document.start();
        document.wait();
        const QByteArray theirs = outputOf("clang-19", {"-O3", "-c", caseFile()});
        NodeId node{};
        forEachNode(document.settings().pipeline.passes,
                    [&](const PassNode &each) { node = each.name == "loop-vectorize" ? each.id : node; });
        const InsertPoint place = *insertPointBefore(document.settings().pipeline, node);
        const NodeId follower =
            findNode(document.settings().pipeline, place.parent)->children.at(place.index + 1).id;
        document.edit("move", [&](Settings &settings) { moveNode(settings.pipeline, node, {}); });
        document.wait();
        const Trace &trace = *document.run()->trace();
        QCOMPARE(trace[trace[StepIndex{1}].start.pass], "loop-vectorize");
        QVERIFY(objectOf(document).startsWith("\177ELF") && objectOf(document) != theirs);
        document.edit("move", [&](Settings &settings) {
            moveNode(settings.pipeline, node, *insertPointBefore(settings.pipeline, follower));
        });
        document.wait();
        COMPARE_MODULES(objectOf(document), theirs);
    }

    void optIsAttachedTo_data() {
        QTest::addColumn<QString>("opt");
        QTest::newRow("19") << "opt-19";
        QTest::newRow("22") << llvmTool("opt");
        // Debian has the whole of opt, but for `main`, in a static library.
        const QString main = writeScratch(
            "main.cpp",
            "#include <llvm/Passes/PassPlugin.h>\n#include <llvm/ADT/ArrayRef.h>\n#include <functional>\n"
            "extern \"C\" int optMain(int, char **, llvm::ArrayRef<std::function<void(llvm::PassBuilder "
            "&)>>);\n"
            "llvm::PassPluginLibraryInfo getPollyPluginInfo() { return {1, \"\", \"\", [](llvm::PassBuilder "
            "&) {}}; }\n"
            "int main(int count, char **words) { return optMain(count, words, {}); }\n");
        const QStringList flags = QString(run("llvm-config-19", {"--link-static", "--cppflags", "--ldflags",
                                                                 "--libs", "--system-libs", "all"})
                                              .out)
                                      .simplified()
                                      .split(' ')
                                      .filter(QRegularExpression("^(?!-lPolly)"));
        QDir().mkpath(scratch("static/bin"));
        const Outcome link =
            run(llvmTool("clang++"), QStringList{"-fuse-ld=lld", "-rdynamic", main, "-o",
                                                 scratch("static/bin/opt"), "-lLLVMOptDriver"} +
                                         flags);
        QVERIFY2(link.status == 0, link.err);
        QTest::newRow("19, linked statically") << scratch("static/bin/opt");
    }
    void optIsAttachedTo() {
        QFETCH(QString, opt);
        const QString module = unoptimisedBy("clang-19");
        for (const char *passes : {"-O2", "-passes=sroa,gvn"})
            COMPARE_MODULES(contentOf(exported("ll", {"--", opt, passes, module, "-o", scratch("own.bc")})),
                            contentOf(outputOf(opt, {"-S", passes, module})));
        QVERIFY(!QFile::exists(scratch("own.bc")));
        COMPARE_MODULES(contentOf(exported("ll", {"--disable=gvn", "--", opt, "-passes=sroa,gvn", module})),
                        contentOf(outputOf(opt, {"-S", "-passes=sroa", module})));
    }

    void aRecorderInTheCacheServesItsWholeVersion() {
        const QString prefix = scratch("without 19");
        const QString recorder = "/libirscope-recorder-19.1.so";
        QVERIFY(QDir().mkpath(prefix + "/bin"));
        QCOMPARE(run("cp", {"-rs", built("lib"), built("share"), prefix}).status, 0);
        QVERIFY(QFile::copy(built("bin/irscope-worker"), prefix + "/bin/irscope-worker"));
        QVERIFY(QFile::remove(prefix + "/lib/irscope/attach" + recorder));
        const auto worker = withVariable("IRSCOPE_WORKER", prefix + "/bin/irscope-worker");
        QVERIFY(exported("o", {caseFile(), "--compiler=clang-19"}).contains("cannot attach"));

        const QString cache = QString::fromStdString(ownRecordersFolder(prefix.toStdString()));
        QVERIFY(QDir().mkpath(cache));
        QVERIFY(QFile::link(built("lib/irscope/attach") + recorder, cache + recorder));
        QCOMPARE(exported("o", {caseFile(), "--compiler=clang-19"}),
                 outputOf("clang-19", {"-O2", "-c", caseFile()}));
    }

    void onlyAReleasesRecorderServesItsWholeVersion_data() {
        QTest::addColumn<QByteArray>("setting");
        QTest::newRow("release") << QByteArray();
        QTest::newRow("build tree") << QByteArray("LLVM_BUILD_BINARY_DIR /build");
        QTest::newRow("snapshot") << QByteArray("LLVM_VERSION_MINOR 0");
        QTest::newRow("fork") << QByteArray("LLVM_VERSION_SUFFIX -own");
    }
    void onlyAReleasesRecorderServesItsWholeVersion() {
        QFETCH(QByteArray, setting);
        writeScratch("package/LLVMConfig.cmake",
                     "include(/usr/lib/llvm-19/lib/cmake/llvm/LLVMConfig.cmake)\n" +
                         (setting.isEmpty() ? "" : "set(" + setting + ")\n"));
        const Outcome outcome =
            run("cmake", {"-S", source("packaging/recorder"), "-B", scratch("tree"), "-GNinja",
                          "-DLLVM_DIR=" + scratch("package"), "-DRECORDERS=/recorders"});
        QVERIFY2(outcome.status == 0, outcome.err);
        const QByteArray rules = readFile(scratch("tree/cmake_install.cmake"));
        QVERIFY(rules.contains("/recorders/usr/lib/llvm-19/bin/libirscope-recorder-19."));
        QCOMPARE(rules.contains("/recorders/libirscope-recorder-19."), setting.isEmpty());
    }

    void anLlvmWithoutHeadersGetsNoRecorder() {
        QDir().mkpath(scratch("empty tree"));
        const Outcome outcome = cli({"recorder", scratch("empty tree")});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("empty tree has no lib/cmake/llvm/LLVMConfig.cmake"), outcome.err);
    }

    void theGuiltyPassComesFirst_data() {
        QTest::addColumn<QString>("compiler");
        QTest::addColumn<QString>("function");
        QTest::addColumn<QString>("target");
        QTest::newRow("loop-unroll") << "clang-14" << "sum" << "native";
        QTest::newRow("loop-vectorize") << "clang-19" << "find" << "native";
        QTest::newRow("loop-idiom") << "clang-19" << "length" << "";
    }
    void theGuiltyPassComesFirst() {
        QFETCH(QString, compiler);
        QFETCH(QString, function);
        QFETCH(QString, target);
        const QJsonObject result = cliJson({"compare", caseFile(), "--against-compiler", compiler,
                                            "--function", function, "--target=" + target});
        QCOMPARE(result["error"], QJsonValue());
        QCOMPARE(result["gap"]["pass"].toString(), QTest::currentDataTag());
        QCOMPARE(result["passes"][0]["pass"].toString(), QTest::currentDataTag());
        QVERIFY(result["bytes"].toInt() > 0);
        QVERIFY(result["baseline_bytes"].toInt() > 0 && result["baseline_cycles"].toDouble() > 0);
    }

    void aCompilerThatIsReadAsALogHasCosts() {
        const QJsonValue sum =
            cliJson({"cost", caseFile(), "--compiler=clang-14", "--function=sum"})["functions"][0];
        const QString object = writeScratch("14.o", outputOf("clang-14", {"-O2", "-c", caseFile()}));
        const QString symbols = run(llvmTool("llvm-nm"), {"-S", "-td", object}).out;
        QCOMPARE(sum["bytes"].toInt(),
                 QRegularExpression(R"((\d+) T sum)").match(symbols).captured(1).toInt());
        // Two vectors of four, unrolled four times.
        QCOMPARE(sum["loops"][0]["source_iterations"].toInt(), 32);
        QVERIFY(sum["loops"][0]["cycles"].toDouble() > 0);
        QVERIFY(sum["spills"].isNull());
        const QJsonValue find =
            cliJson({"cost", caseFile(), "--compiler=clang-14", "--function=find"})["functions"][0];
        QCOMPARE(find["loops"][0]["source_iterations"].toInt(), 4);
    }

    void equalIrWithOtherCodeIsListed() {
        const QString file = writeScratch("zeros.c", "int zeros(unsigned x) { return __builtin_ctz(x); }");
        const QJsonValue zeros = cliJson({"compare", file, "--against-compiler=clang-14"})["details"][0];
        QCOMPARE(zeros["status"].toString(), "same");
        QCOMPARE(zeros["baseline_bytes"].toInt(), 4); // bsf and ret.
        QCOMPARE(zeros["bytes"].toInt(), 5);          // rep bsf and ret.
    }

    void spellingsAreNoDifferences() {
        const QStringList arguments = {"compare", caseFile(), "--against-compiler=clang-14"};
        // The function is listed either way, because only clang 22 selects `inc`.
        const QJsonValue neutral = cliJson(arguments)["details"][3];
        QCOMPARE(neutral["name"].toString(), "increment");
        QCOMPARE(neutral["status"].toString(), "same");
        const QJsonValue exact = cliJson(arguments + QStringList("--exact"))["details"][3];
        QCOMPARE(exact["name"].toString(), "increment");
        QCOMPARE(exact["status"].toString(), "changed");
        QVERIFY(cli(arguments).out.contains("the same IR; −1 byte\n"));
        const QStringList files = {"diff", unoptimisedBy("clang-19"), unoptimisedBy(llvmTool("clang"))};
        QCOMPARE(cli(files).out, "No difference.\n");
        QVERIFY(cli(files + QStringList("--exact")).out.contains("tbaa"));
    }

    void irWarnsOfOptionsForACompiler() {
        const QString ir = unoptimisedBy("clang-19");
        QVERIFY(cli({"steps", ir, "--compiler=clang-19"}).err.contains("--compiler change nothing"));
        QVERIFY(cli({"steps", ir, "--cflag=-O3"}).err.contains("--cflag changes nothing"));
        QCOMPARE(cli({"steps", caseFile(), "--cflag=-O3"}).err, "");
    }

    void twoLogsAreComparedPastTheirInputs() {
        const auto logOf = [](const QString &compiler, const QString &name) {
            return writeScratch(
                name,
                run(compiler, {"-O2", "-c", "-mllvm", "-print-changed", caseFile(), "-o", "/dev/null"}).err);
        };
        const QJsonObject result = cliJson(
            {"compare", logOf("clang-14", "old.log"), logOf(llvmTool("clang"), "new.log"), "--function=sum"});
        QVERIFY(result["first_divergence"].toInt() > 0);
        QCOMPARE(result["gap"]["pass"].toString(), "loop-unroll");
    }
};

QTEST_GUILESS_MAIN(OtherVersions)
#include "other_versions.moc"
